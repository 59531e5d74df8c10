from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.chart import BarChart
from openpyxl.workbook.defined_name import DefinedName

from apps.previews.formats.number_formats import shown
from apps.previews.reading import read
from tests.previews.documents import part, places, repacked, saved, workbook

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (123456789012, "General", "123456789012"),
        (True, "General", "TRUE"),
        (2.675, "0.00", "2.68"),
        (2.5, "0", "3"),
        (-0.001, "0.00", "0.00"),
        (-1234567.891, "#,##0.00", "-1,234,567.89"),
        (0.5, "#.##", ".5"),
        (42, "00000", "00042"),
        (0.256, "0.0%", "25.6%"),
        (1234567, '#,##0.0,,"M"', "1.2M"),
        (1234567, "#,##0,", "1,235"),
        (123456, '0\\.0,"万"', "12.3万"),
        (1234.5, ACCOUNTING, "$1,234.50"),
        (-1234.5, ACCOUNTING, "$(1,234.50)"),
        (0, ACCOUNTING, "$-"),
        ("n/a", ACCOUNTING, "n/a"),
        (-9.5, "[$¥-804]#,##0.00", "-¥9.50"),
        (5551234567, "(000) 000-0000", "(555) 123-4567"),
        (12345, "0.00E+00", "1.23E+04"),
        (0.00009999, "0.0E+00", "1.0E-04"),
        (12345, "##0.0E+0", "12.3E+3"),
        (1.75, "# ?/?", "1 3/4"),
        (0.3, "?/8", "2/8"),
        (1500, '[>=1000]0.0,"k";0', "1.5k"),
        (15, '[>=1000]0.0,"k";0', "15"),
        (3, '0 "days"', "3 days"),
        (1.5, "0.0x", "1.5x"),
        (7, "@", "7"),
        (7, ";;;", ""),
        (date(2025, 3, 9), "ddd, mmm d, yy", "Sun, Mar 9, 25"),
        (date(2025, 3, 9), 'yyyy"年"m"月"d"日" aaaa;@', "2025年3月9日 星期日"),
        (date(9999, 12, 31), "yyyy-mm-dd", "9999-12-31"),
        (date(1900, 1, 5), "yyyy-mm-dd", "1900-01-05"),
        (datetime.fromisoformat("2025-03-09 15:04:05"), "DD/MM/YYYY h:mm AM/PM", "09/03/2025 3:04 PM"),
        (time(0, 2, 3, 400_000), "mm:ss.0", "02:03.4"),
        (timedelta(hours=30, minutes=5), "[h]:mm", "30:05"),
        (-3, "yyyy-mm-dd", "-3"),
    ],
)
def test_a_value_is_shown_in_its_format(value, code, text):
    assert shown(value, code) == text


@given(st.floats(), st.text('0#?.,%/;"\\[]<=$-E+ymdhs@_* 1', max_size=9))
def test_no_format_costs_a_workbook_its_preview(value, code):
    assert isinstance(shown(value, code), str)


@given(st.integers(-(10**14), 10**14))
def test_cents_are_grouped_as_python_groups_them(cents):
    assert shown(cents / 100, "#,##0.00") == f"{cents / 100:,.2f}"


def test_a_workbook_keeps_its_sheets_formulas_merges_and_comments():
    preview = read("账.XLSX", workbook())
    outline = part(preview)
    sheets = outline["views"][0]["sheets"]
    assert [(each["name"], each["hidden"]) for each in sheets] == [
        ("Summary", False),
        ("明细", False),
        ("Old", True),
    ]
    assert sheets[1]["pages"] == [[1, 200], [201, 400], [401, 450]]
    title, head, first, second, total = part(preview, "sheet-0-0")["rows"]
    assert title["cells"]["0"]["span"] == [1, 4]
    assert head["cells"]["0"]["style"] == {"bold": True, "ink": "#ffffff", "fill": "#1f4e78"}
    texts = [cell["text"] for cell in first["cells"].values()]
    assert texts == ["华东贸易有限公司", "2025年3月9日", "$1,234,567.89", "25.6%"]
    assert second["hidden"] and second["cells"]["2"]["comment"] == "Audit: Disputed since June"
    _, empty, calculated, uncalculated = total["cells"].values()
    assert (calculated["formula"], calculated["text"]) == ("=SUM(C3:C4)", "$1,234,517.89")
    assert uncalculated["uncached"] and "uncached" not in empty
    assert outline["notes"][0].startswith("1 formula has no saved value")
    for query, place in {
        "1,234,567": "C3",
        "1234567": "C3",
        "DISPUTED": "C4",
        "sum(d": "D5",
        "贸易": "A3",
    }.items():
        assert places(preview, query) == [f"Summary!{place}"]
    assert places(preview, "superseded") == ["Old!B2"]


def test_a_far_cell_costs_no_empty_rows_and_a_merge_crosses_pages():
    book = openpyxl.Workbook()
    for number in range(1, 251):
        book.active.cell(number, 2, number)
    book.active["A199"] = "Both"
    book.active.merge_cells("A199:A203")
    book.active["XFD1048576"] = "corner"
    preview = read("far.xlsx", saved(book))
    sheet = part(preview)["views"][0]["sheets"][0]
    assert [column["name"] for column in sheet["columns"]] == ["A", "B", "XFD"]
    assert sheet["pages"] == [[1, 200], [201, 1048576]]
    assert part(preview, "sheet-0-0")["rows"][198]["cells"]["0"] == {"text": "Both", "span": [2, 1]}
    assert part(preview, "sheet-0-1")["rows"][0]["cells"]["0"] == {"text": "Both", "span": [3, 1]}


def test_what_lies_outside_the_cells_is_found_too():
    book = openpyxl.Workbook()
    book.active.oddFooter.center.text = "Unaudited"
    book.defined_names["Rate"] = DefinedName("Rate", attr_text="Sheet!$B$2")
    chart = BarChart()
    chart.title = "Churn"
    book.active.add_chart(chart)
    preview = read("extras.xlsx", saved(book))
    found = [places(preview, query) for query in ("churn", "unaudited", "rate")]
    assert found == [["Charts"], ["Headers and footers"], ["Names"]]


def test_a_chinese_built_in_date_format_is_a_date():
    book = openpyxl.Workbook()
    book.active["A1"] = 45725
    book.active["A1"].number_format = "0.00"
    content = repacked(
        saved(book), {"xl/styles.xml": lambda xml: xml.replace(b'numFmtId="2"', b'numFmtId="31"')}
    )
    assert part(read("d.xlsx", content), "sheet-0-0")["rows"][0]["cells"]["0"]["text"] == "2025年3月9日"
