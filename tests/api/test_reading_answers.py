import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.api.importing import reading
from apps.api.importing.rows import Row, row_of
from apps.jobs.errors import Failure
from apps.spreadsheets import as_csv

PATCH = "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+b\n"
ROW = Row("t1", "模型", '- 余额 is "100,50";\nthe second line', PATCH)
RECORD = {"task_id": ROW.task_id, "author": ROW.author, "answer": ROW.answer, "patch": PATCH}


def read(content, name="answers"):
    found = reading.records(name, content if isinstance(content, bytes) else content.encode())
    return [(line, str(values) if isinstance(values, Failure) else row_of(values)) for line, values in found]


def table(*rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORD),
        json.dumps(RECORD, ensure_ascii=False).encode("utf-16"),
        json.dumps([RECORD]).encode("utf-8-sig"),
        json.dumps([RECORD], indent=2).replace("\n", "\r\n"),
        json.dumps(RECORD, indent=2),
        json.dumps(
            {"id": 7, "instance_id": "t1", "Model": ROW.author, "answer": ROW.answer, "model_patch": PATCH}
        ),
        table(["Task ID", "MODEL", "Answer", "Patch"], RECORD.values(), delimiter=";"),
        table(["Answers of May"], [], RECORD, RECORD.values(), ["", "", "", ""], delimiter="\t").encode(
            "utf-16"
        ),
        table(RECORD, RECORD.values(), lineterminator="\n").replace("\n", "\r\n"),
        as_csv([RECORD, RECORD.values()]),
    ],
)
def test_every_way_of_saving_gives_the_same_row(content):
    assert [row for _, row in read(content)] == [ROW]


@given(st.text(st.characters(codec="utf-8", min_codepoint=9)).filter(lambda text: not text.startswith("'")))
def test_an_answer_is_the_same_in_csv_and_in_json(answer):
    record = {"task_id": "t1", "author": "a", "answer": answer}
    assert read(as_csv([record, record.values()]))[0][1] == read(json.dumps(record, ensure_ascii=False))[0][1]


def test_a_patch_to_a_windows_file_keeps_its_line_ends():
    patch = "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\r\n+b\r\n"
    assert read(table(RECORD, ["t1", "a", "", patch]))[0][1].patch == patch


def test_a_very_long_cell_is_read_whole():
    assert len(read(table(RECORD, ["t1", "a", "word " * 100_000]))[0][1].answer) == 500_000


def test_csv_goes_on_after_damaged_rows_and_counts_lines_as_an_editor_does():
    found = read('task,author,answer\nt1,a,"two\nlines"\nt2,a,one,more\nt3,a,"say "no""\nt4,a,fine\n')
    assert [line for line, _ in found] == [2, 4, 5, 6]
    assert "more cells" in found[1][1] and "quotation mark" in found[2][1]
    assert found[3][1] == Row("t4", "a", "fine", "")


def test_json_lines_go_on_after_damaged_ones():
    found = read(f'{{"task_id": "t\n\n[1]\n{"[" * 100_000}\n{json.dumps(RECORD)}\n')
    assert [line for line, _ in found] == [1, 3, 4, 5]
    assert "not JSON" in found[0][1] and "not an object" in found[1][1] and found[3][1] == ROW


def test_a_byte_that_is_not_utf8_spoils_only_its_own_line_of_json():
    good = json.dumps(RECORD, ensure_ascii=False).encode()
    found = reading.records("a.jsonl", good.replace(b"second", b"\xff") + b"\n" + good)
    with pytest.raises(Failure, match="not UTF-8"):
        row_of(found[0][1])
    assert row_of(found[1][1]) == ROW


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"PK\x03\x04rest", "Save it as CSV"),
        (b"task_id,answer\nt1,a\n", "no column called author"),
        (b"task_id,author,text\nt1,a,b\n", "no column called answer or patch"),
        (b"task_id,author,answer,Answer\n", "two columns called answer"),
        (b"task_id,author,answer\n", "no answers"),
        (b"{}\n" * 4, "at most 100 MB and 100,000 rows"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(content, cause, monkeypatch):
    monkeypatch.setattr(reading, "ROW_LIMIT", 3)
    with pytest.raises(Failure, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"task_id": None}, "no task_id"),
        ({"author": " "}, "no author"),
        ({"author": "a" * 151}, "151 characters"),
        ({"answer": ["a"]}, "must be text"),
        ({"answer": "\ud800"}, "not UTF-8"),
        ({"patch": "\0"}, "NUL"),
    ],
)
def test_an_unusable_value_is_named(change, cause):
    with pytest.raises(Failure, match=cause):
        read(json.dumps(RECORD | change))
