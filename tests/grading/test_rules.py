"""Rules, evidence and comparisons, in the real helper image."""

import hashlib
import io
import sqlite3
from contextlib import closing

import docx
import openpyxl
import pptx
import pytest

from tests.grading.rubrics import codes, grade, llm, rule
from tests.support.folders import HELPERS, LEDGER_SQL

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("helper_image")]

BYTES = b"\xef\xbb\xbfa;b\r\n\xff\x00"
CHECKS = f'''\
"""Checks."""
from __future__ import annotations
import hashlib, os, sys, tempfile

def shadowed():
    return 0.25

def fraction(workspace: NotDefined):
    print("___R___" + '{{"score": 1}}', end="")
    return {{"score": through_helpers(), "detail": [isinstance(workspace, Path), workspace, __name__]}}

def vandal(workspace):
    (workspace / "资料/rates.csv").unlink()
    sqlite3.connect(db_path(workspace, "ledger")).executescript("DROP TABLE entries")
    Path(tempfile.gettempdir(), "cache").touch()
    return {{"score": True}}

def untouched(workspace):
    digest = hashlib.sha256((workspace / "资料/rates.csv").read_bytes()).hexdigest()
    fresh = not Path(tempfile.gettempdir(), "cache").exists() and "OPENAI_API_KEY" not in os.environ
    return {{"score": fresh and digest == "{hashlib.sha256(BYTES).hexdigest()}"}}

def baseline(workspace):
    path = db_path(workspace, "ledger")
    both = [sqlite3.connect(f"file:{{path}}{{end}}?immutable=1", uri=True) for end in (".pinned_backup", "")]
    return {{"score": 1, "detail": [db.execute("SELECT max(id) FROM entries").fetchone()[0] for db in both]}}

def raises(workspace):
    return db_scalar(workspace, "ledger", "SELECT 1 FROM absent")

def bare(workspace):
    return True

def no_score(workspace):
    return {{}}
'''


def saved(document):
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def memo(text):
    document = docx.Document()
    document.add_paragraph(text)
    document.add_table(1, 2).cell(0, 1).text = "in a cell"
    return saved(document)


def ledger(folder, change):
    """The files before and after a change that is still in the write-ahead log."""

    def files():
        return {f"system/ledger/{path.name}": path.read_bytes() for path in folder.glob("state.db*")}

    with closing(sqlite3.connect(folder / "state.db")) as db:
        db.executescript(f"{LEDGER_SQL} CREATE TABLE log (line); INSERT INTO log VALUES ('a');")
        before = files()
        db.executescript(f"PRAGMA journal_mode = WAL; {change}")
        return before, files()


def test_rules_are_assembled_and_called_as_the_dataset_does(tmp_path, judge):
    before, after = ledger(tmp_path, "INSERT INTO entries VALUES (9, 'fees', 5, '')")
    assert after["system/ledger/state.db-wal"]
    after["system/ledger/state.db.pinned_backup"] = b"not from the import"
    files = {"workspace/资料/rates.csv": BYTES}
    names = ["fraction", "vandal", "untouched", "baseline", "raises", "bare", "no_score", "unknown"]
    helpers = HELPERS + "def shadowed(): return 1\ndef through_helpers(): return shadowed()"
    graded = grade(
        [*map(rule, names), rule("nameless", fn="")],
        code=CHECKS.replace("\n", "\r\n"),
        helpers=helpers,
        before=before | files,
        after=after | files,
    )
    items = {item.id: item for item in graded.items}
    assert {name: (item.score, item.mark) for name, item in items.items()} == {
        "fraction": (0.25, ""),
        "vandal": (1, ""),
        "untouched": (1, ""),
        "baseline": (1, ""),
        "raises": (0, "raised"),
        "bare": (0, "no result"),
        "no_score": (0, ""),
        "unknown": (0, "raised"),
        "nameless": (0, "not run"),
    }
    assert items["fraction"].detail == "[True, '/work/workspace', '__main__']"
    assert items["baseline"].detail == "[3, 9]"
    assert items["raises"].detail.endswith("no such table: absent")
    assert graded.reward == 0.3611 and codes(graded) == {"rule-raised", "rule-no-result", "rule-not-run"}


def test_a_rule_that_hangs_scores_0_and_a_failed_gate_spares_the_judge(judge):
    code = "def hangs(workspace):\n    __import__('time').sleep(600)"
    graded = grade([rule("hangs", gate=True), llm("a")], code=code, judge=judge, rule_seconds=0.3)
    assert (graded.reward, graded.items[0].mark, judge.requests) == (0, "timed out", [])


def test_a_result_counts_although_the_interpreter_then_crashes():
    code = """\
import atexit, os
def exits(workspace): return {"score": 0.5, "detail": atexit.register(os._exit, 3)}
def aborts(workspace): return {"score": 1, "detail": atexit.register(os.abort)}
"""
    graded = grade([rule("exits"), rule("aborts")], code=code)
    assert (graded.status, graded.reward, codes(graded)) == ("graded", 0.75, set())


def test_a_mention_of_random_scores_every_rule_0_as_upstream():
    graded = grade([rule("a")], code="# Nothing here is random.\ndef a(workspace): return {'score': 1}")
    assert (graded.reward, codes(graded)) == (0, {"rule-not-run"})


def test_a_missing_package_is_a_fault_even_if_the_check_swallows_it():
    helpers = "def pdf():\n    try: import synthesis\n    except ImportError: return {'score': 1}"
    code = """\
def plain(workspace): import absent_one
def swallowed(workspace):
    try: from absent_two.part import thing
    except Exception: return {"score": 0}
def libraries(workspace):
    import docx, fitz, openpyxl, pdfplumber, pptx, pypdf, zoneinfo
    zoneinfo.ZoneInfo("US/Eastern")
    return pdf()
def solvers_module(workspace):
    __import__("sys").path.insert(0, str(workspace))
    import solution
def nan(workspace): return {"score": float("nan")}
def other_way(workspace):
    try: import absent_three
    except ImportError: return {"score": Path(__import__("sys").argv[1]) == workspace}
def helpers_again(workspace):
    try: import _helpers
    except ImportError: return {"score": 0}
def killed(workspace): __import__("os").kill(0, 9)
"""
    names = ["plain", "swallowed", "libraries", "solvers_module", "nan"]
    names += ["other_way", "helpers_again", "killed"]
    fault = grade([*map(rule, names)], code=code, helpers=helpers)
    assert [(item.score, item.mark) for item in fault.items] == [
        (None, "missing package"),
        (None, "missing package"),
        (1, ""),
        (0, "raised"),
        (None, "not a number"),
        (1, ""),
        (0, ""),
        (None, "killed"),
    ]
    assert fault.status == "fault" and "absent" not in fault.summary and "absent_two" in fault.items[1].detail


def test_the_judge_gets_the_text_of_the_items_own_files_and_no_other(judge):
    book, slides = openpyxl.Workbook(), pptx.Presentation()
    book.create_sheet("第二").append(["Total", 12.5, "=B1*2"])
    slides.slides.add_slide(slides.slide_layouts[0]).shapes.title.text = "A title"
    pdf = (
        b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 99]/Contents 4 0 R>>endobj\n"
        b"4 0 obj<</Length 37>>stream\nBT /F1 9 Tf 9 50 Td (On a page) Tj ET\nendstream endobj\n"
        b"trailer<</Root 1 0 R>>"
    )
    files = {"备忘.DOCX": memo("结论"), "a.xlsx": saved(book), "b.pptx": saved(slides), "c.pdf": pdf}
    files = {f"workspace/{name}": data for name, data in {**files, "damaged.docx": b"PK"}.items()}
    items = [*(llm(name, files=[name]) for name in files), llm("absent", files=["a2.xlsx", "../system/x"])]
    assert codes(grade(items, judge=judge, before=files | {"system/x": b"A secret"})) == {"other-evidence"}
    seen = {prompt.item_id.removeprefix("workspace/"): prompt for prompt in judge.prompts}
    assert seen["备忘.DOCX"].evidence == "结论\n\tin a cell"
    assert "# Sheet: 第二\nTotal\t12.5\t=B1*2" in seen["a.xlsx"].evidence
    assert "A title" in seen["b.pptx"].evidence and "On a page" in seen["c.pdf"].evidence
    assert "damaged.docx cannot be read" in seen["damaged.docx"]
    assert "a2.xlsx is missing" in seen["absent"] and seen["absent"].evidence == ""


def test_changes_are_listed_for_a_task_without_rules(tmp_path):
    before, after = ledger(
        tmp_path,
        """UPDATE entries SET amount = 7 WHERE id = 1; DELETE FROM entries WHERE id = 3;
        INSERT INTO entries VALUES (9, 'fees', 5, x'00ff'); INSERT INTO log VALUES ('a');
        CREATE TABLE "new ""one" AS WITH RECURSIVE c(n) AS (SELECT 1 UNION SELECT n + 1 FROM c LIMIT 70)
        SELECT n FROM c""",
    )
    before |= {"workspace/m.docx": memo("Old"), "workspace/gone": b"", "workspace/t.txt": b"a\n"}
    after |= {"workspace/m.docx": memo("New"), "workspace/\udcff": b"\0", "workspace/t.txt": b"a\r\n"}
    effects = grade([llm("a")], before=before, after=after).effects
    files = {file["path"]: file for file in effects["files"]}
    kinds = {"gone": "removed", "m.docx": "changed", "t.txt": "changed", "?": "added"}
    assert {name: file["kind"] for name, file in files.items()} == kinds
    assert files["m.docx"]["lines"][1:3] == ["-Old", "+New"] and files["t.txt"]["same_text"]
    entries, log, created = effects["tables"]
    assert [(row["kind"], row["cells"][2]) for row in entries["rows"]] == [
        ("added", {"value": "5.0"}),
        ("changed", {"value": "7.0", "was": "120.5"}),
        ("removed", {"value": "900.0"}),
    ]
    assert (log["added"], log["changed"], log["removed"]) == (1, 0, 0)
    assert (created["note"], created["added"], len(created["rows"])) == ("created", 70, 50)
