"""The samples' Office and PDF files, made from readable sources. The same source gives the same bytes."""

import io
import textwrap
import tomllib
import zipfile
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime

import docx
import pptx
import xlsxwriter

MADE = datetime(2025, 1, 1, tzinfo=UTC)
PDF_TOP, PDF_BOTTOM, PDF_LEFT = 780, 60, 60  # points, on A4


def workbook(source: str) -> bytes:
    """TOML: each `[[sheet]]` has a `name` and `rows`. A formula is `["=A1+B1", its value]`."""
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        book.set_properties({"created": MADE})
        heading = book.add_format({"bold": True, "bg_color": "#E8EDF3"})
        formats = {
            float: book.add_format({"num_format": "#,##0.00"}),
            date: book.add_format({"num_format": "yyyy-mm-dd"}),
        }
        for described in tomllib.loads(source)["sheet"]:
            sheet = book.add_worksheet(described["name"])
            sheet.set_column(0, len(described["rows"][0]) - 1, described.get("width", 22))
            for row, cells in enumerate(described["rows"]):
                for column, cell in enumerate(cells):
                    if isinstance(cell, list):
                        sheet.write_formula(row, column, cell[0], formats.get(type(cell[1])), cell[1])
                    else:
                        sheet.write(row, column, cell, formats.get(type(cell)) if row else heading)
    return _timeless(output)


def document(source: str) -> bytes:
    made = docx.Document()
    for kind, lines in _blocks(source):
        if kind == "|":
            rows = [line.strip("|").split("|") for line in lines]
            table = made.add_table(len(rows), len(rows[0]), "Table Grid")
            for row, cells in zip(table.rows, rows, strict=True):
                for cell, text in zip(row.cells, cells, strict=True):
                    cell.text = text.strip()
            continue
        for line in lines:
            made.add_paragraph(line, {"#": "Heading 1", "##": "Heading 2", "-": "List Bullet"}.get(kind))
    made.core_properties.author = made.core_properties.comments = ""
    made.save(output := io.BytesIO())
    return _timeless(output)


def slides(source: str) -> bytes:
    """Each `#` heading starts a slide."""
    made = pptx.Presentation()
    for kind, lines in _blocks(source):
        if kind == "#":
            slide = made.slides.add_slide(made.slide_layouts[1])
            slide.shapes.title.text = lines[0]
        else:
            body = slide.placeholders[1]
            body.text = "\n".join([*body.text.splitlines(), *lines])
    made.core_properties.last_modified_by = made.core_properties.comments = ""
    made.save(output := io.BytesIO())
    return _timeless(output)


def pdf(source: str) -> bytes:
    """Western text only, in the fonts that every reader has."""
    pages, y = [b""], PDF_TOP
    for kind, lines in _blocks(source):
        font, size = {"#": (b"B", 16), "##": (b"B", 12)}.get(kind, (b"R", 11))
        for line in (part for each in lines for part in textwrap.wrap("• " * (kind == "-") + each, 88)):
            if y < PDF_BOTTOM:
                pages, y = [*pages, b""], PDF_TOP
            text = line.encode("cp1252").hex().encode()
            pages[-1] += b"BT /%s %d Tf %d %d Td <%s> Tj ET\n" % (font, size, PDF_LEFT, y, text)
            y -= size + 4
        y -= 8
    face = b"<< /Type /Font /Subtype /Type1 /BaseFont /%s /Encoding /WinAnsiEncoding >>"
    kids = b" ".join(b"%d 0 R" % (5 + 2 * number) for number in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [%s] /Count %d /MediaBox [0 0 595 842] >>" % (kids, len(pages)),
        face % b"Helvetica",
        face % b"Helvetica-Bold",
    ]
    for page in pages:
        fonts = b"/Resources << /Font << /R 3 0 R /B 4 0 R >> >>"
        objects.append(b"<< /Type /Page /Parent 2 0 R %s /Contents %d 0 R >>" % (fonts, len(objects) + 2))
        objects.append(b"<< /Length %d >>\nstream\n%s\nendstream" % (len(page), page))
    body, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    trailer = b"trailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n" % (len(objects) + 1, len(body))
    return body + table + trailer + b"%%EOF\n"


# By the ending of the source's name. The file that is made has that name without its last suffix.
MAKERS: dict[str, Callable[[str], bytes]] = {
    ".xlsx.toml": workbook,
    ".docx.md": document,
    ".pptx.md": slides,
    ".pdf.md": pdf,
}


def _blocks(source: str) -> Iterator[tuple[str, list[str]]]:
    """Headings (#, ##), lists (-), tables (|) and paragraphs, with an empty line between any two."""
    for block in source.strip().split("\n\n"):
        lines, mark = block.splitlines(), block.split()[0]
        if mark == "|":
            yield mark, [line for line in lines if line.strip("|- ")]
        elif mark in ("#", "##", "-"):
            yield mark, [line.removeprefix(f"{mark} ") for line in lines]
        else:
            yield "", [" ".join(lines)]


def _timeless(package: io.BytesIO) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(package) as source, zipfile.ZipFile(output, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return output.getvalue()
