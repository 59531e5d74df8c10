import pytest

from apps.previews.reading import read
from tests.previews.documents import part

ROWS = [["客户", "金额", "备注"], ["华东贸易", "1,5", "已付款"], ["007", "=1+1", "第一行\n第二行"]]


def written(separator, ending="\n"):
    def field(text):
        return f'"{text}"' if separator in text or "\n" in text else text

    return "".join(separator.join(map(field, row)) + ending for row in ROWS)


def table(content):
    rows = part(read("t.csv", content), "sheet-0-0")["rows"]
    return [[cell["text"] for cell in row["cells"].values()] for row in rows if row["cells"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize(("separator", "ending"), [(",", "\r\n"), (";", "\n"), ("\t", "\r"), ("|", "\n\n")])
def test_a_table_is_the_same_however_it_was_saved(separator, ending, encoding):
    assert table(written(separator, ending).encode(encoding)) == ROWS


def test_a_title_or_a_declared_separator_does_not_disturb_the_columns():
    assert table(f"Sales, by client\n\n{written(';')}".encode()) == [["Sales, by client"], *ROWS]
    assert table(f"sep=;\r\n{written(';')}".encode()) == ROWS


def test_western_text_from_windows_keeps_its_accents():
    assert table("name,price\nCafé Müller,€5\n".encode("cp1252"))[1] == ["Café Müller", "€5"]


def test_a_quotation_mark_that_swallows_rows_is_pointed_out():
    assert "Line 2 has a stray quotation mark" in part(read("t.csv", b'a,b\n1,"x\n2,y\n'))["notes"][0]
