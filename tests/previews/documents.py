"""Documents of every kind, made with the libraries that make the dataset's, and ways to read a preview."""

import io
import json
import zipfile
from datetime import date

import docx
import openpyxl
import pptx
from openpyxl.comments import Comment
from openpyxl.styles import Font, PatternFill
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from apps.previews import reading, search

HOSTILE_HTML = """<!doctype html><title>Tab</title><link rel=stylesheet href="/loaded.css">
<style>body { background: url(/loaded.png) }</style><meta http-equiv=refresh content="0;url=/loaded">
<h1 id="document-query" onclick="window.ran=1">Travel policy</h1><script>window.ran=1</script>
<p style="position:fixed;background:url(/loaded.png);text-align:right">The cap is <b>4</b>50 a night.</p>
<img src="/loaded.png" onerror="window.ran=1" alt="Logo"><iframe src="/loaded"></iframe>
<a href="javascript:window.ran=1">Rates</a>
<form action="/loaded"><button data-action="submit">Go</button></form>
<svg onload="window.ran=1"><image href="/loaded.png"/></svg>"""
HOSTILE_SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="90" height="40" onload="top.ran=1">
<script>top.ran=1</script><image href="/loaded.png"/><text y="20">Floor plan</text></svg>"""


def saved(document, *options):
    document.save(stream := io.BytesIO(), *options)
    return stream.getvalue()


def repacked(content, changes):
    """Each change is a part's name and a function of its bytes."""
    source, stream = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as target:
        for name in dict.fromkeys([*source.namelist(), *changes]):
            old = source.read(name) if name in source.namelist() else b""
            target.writestr(name, changes.get(name, bytes)(old))
    return stream.getvalue()


def picture(kind="PNG"):
    return saved(Image.new("RGB", (120, 40), "teal"), kind)


def workbook():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Summary"
    sheet.append(["Receivables at the year's end, before the auditor's adjustments"])
    sheet.merge_cells("A1:D1")
    sheet.append(["Customer", "Due", "Amount", "Share"])
    sheet.append(["华东贸易有限公司", date(2025, 3, 9), 1234567.891, 0.256])
    sheet.append(["<b>Acme</b>", date(2025, 4, 1), -50, 0.744])
    sheet.append(["Total", '=""', "=SUM(C3:C4)", "=SUM(D3:D4)"])
    for cell in sheet[2]:
        cell.font, cell.fill = Font(bold=True, color="FFFFFF"), PatternFill("solid", fgColor="1F4E78")
    for row in (3, 4, 5):
        sheet.cell(row, 3).number_format = '"$"#,##0.00;[Red]("$"#,##0.00)'
        sheet.cell(row, 4).number_format = "0.0%"
    sheet["B3"].number_format = 'yyyy"年"m"月"d"日"'
    sheet["C4"].comment = Comment("Disputed since June", "Audit")
    sheet.row_dimensions[4].hidden = True
    ledger = book.create_sheet("明细")
    for number in range(1, 451):
        ledger.append([f"INV-{number:04}", number])
    book.create_sheet("Old").sheet_state = "hidden"
    book["Old"]["B2"] = "superseded rate"

    def with_saved_values(xml):
        xml = xml.replace(b"SUM(C3:C4)</f><v></v>", b"SUM(C3:C4)</f><v>1234517.891</v>")
        return xml.replace(b'<c r="B5"', b'<c r="B5" t="str"')

    return repacked(saved(book), {"xl/worksheets/sheet1.xml": with_saved_values})


def memo():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "DRAFT, not approved"
    document.sections[0].footer.paragraphs[0].text = "Replaces version 2"
    document.add_heading("Payment terms", 1)
    paragraph = document.add_paragraph("Invoices fall due in ")
    document.add_comment(paragraph.add_run("thirty"), "Now forty-five", author="Legal", initials="L")
    paragraph.runs[1].bold = True
    paragraph.add_run(" days. 逾期按日计息。NOTE")
    table = document.add_table(2, 2)
    for cell, text in zip(table._cells, ["Region", "Limit", "North", "9,000"], strict=True):
        cell.text = text
    document.add_picture(io.BytesIO(picture()))
    extra = (
        b'</w:t></w:r><w:r><w:footnoteReference w:id="2"/></w:r>'
        b'<w:del w:author="Finance"><w:r><w:delText>No interest applies.</w:delText></w:r></w:del><w:r><w:t>'
    )
    footnotes = (
        b'<w:footnotes xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
        b'<w:footnote w:id="2"><w:p><w:r><w:t>Except public bodies</w:t></w:r></w:p></w:footnote>'
        b"</w:footnotes>"
    )
    changes = {"word/document.xml": lambda xml: xml.replace(b"NOTE", extra)}
    return repacked(saved(document), changes | {"word/footnotes.xml": lambda _: footnotes})


def deck():
    presentation = pptx.Presentation()
    box = [Inches(1), Inches(2), Inches(4), Inches(2)]
    first, second = (presentation.slides.add_slide(presentation.slide_layouts[5]) for _ in range(2))
    first.shapes.title.text = "Quarterly review"
    first.shapes.add_group_shape().shapes.add_textbox(*box).text = "Grouped remark"
    first.shapes.add_table(1, 2, *box).table.cell(0, 1).text = "Backlog"
    first.shapes.add_picture(io.BytesIO(picture()), *box)
    data = CategoryChartData(number_format="0%")
    data.categories = ["East", "West"]
    data.add_series("Margin", [0.31, 0.47])
    second.shapes.add_chart(XL_CHART_TYPE.PIE, *box, data)
    second.notes_slide.notes_text_frame.text = "West is unaudited"
    second.element.set("show", "0")
    return saved(presentation)


def pdf(*pages, trailer=""):
    """Each page is its lines, in a Chinese font that the file names and does not hold."""
    font = (
        "<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font"
        "/Subtype/CIDFontType0/BaseFont/STSong-Light"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>"
        "/FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6>>/W[1 95 560]>>]>>"
    )
    kids = " ".join(f"{4 + 2 * at} 0 R" for at in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>", font]
    note = "/Annots[<</Subtype/Text/Rect[9 9 30 30]/T(Audit)/Contents(Unsigned copy)>>]"
    for at, lines in enumerate(pages):
        text = "".join(f"<{line.encode('utf-16-be').hex()}>' " for line in lines)
        stream = f"BT /F 18 Tf 24 TL 72 740 Td {text}ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {5 + 2 * at} 0 R{'' if at else note}>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def contract():
    return pdf(
        ["Supply contract"], [], *[["Terms"]] * 5, ["The penalty is", "two percent.", "违约", "金另计"]
    )


def part(preview, name="outline"):
    return json.loads(preview.part(name))


def places(preview, query):
    return [match["place"]["label"] for match in search.find(preview.parts, query, 50).matches]


def refusal(name, content):
    return reading.read(name, content).refusal
