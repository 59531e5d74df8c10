"""`agreement VOTES.csv`, and tables as spreadsheets save them."""

import io
import json

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from apps.spreadsheets import as_csv, find_table, text_of

VOTES = """\
item,rater,verdict
甲,judge,pass
甲,一号,fail
甲,二号,fail
-2,judge,pass
-2,一号,pass
-2,二号,pass
c,judge,fail
c,一号,fail
c,二号,unsure
"""


@pytest.fixture
def run(tmp_path):
    def run(content, *options):
        (file := tmp_path / "votes.csv").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        call_command("agreement", file, *options, stdout=(out := io.StringIO()))
        return json.loads(out.getvalue()) if options else out.getvalue()

    return run


@pytest.mark.parametrize(
    "saved",
    [
        VOTES.encode("utf-8-sig"),
        VOTES.encode("gb18030"),
        VOTES.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        VOTES.replace("\n", "\r"),
        "sep=;\n" + VOTES.replace(",", ";"),
        "Votes, week 3\n\n" + VOTES.replace("\n", "\n,,\n"),
        VOTES.replace(",", " , ").replace("judge", "Judge").replace("pass", "PASS").replace("item", "Item"),
        VOTES.replace("-2", "'-2", 1),
        VOTES.replace("-2", "－２", 1).replace("fail", "ｆａｉｌ", 1).replace("pass", "Pass.", 1),
        VOTES.replace("c,judge", "item,rater,verdict\nc,judge"),
        "\n".join(",".join(["note", *line.split(",")[::-1], ""]) for line in VOTES.splitlines()),
    ],
    ids=range(11),
)
def test_however_it_was_saved_the_figures_are_the_same(run, saved):
    found = run(saved, "--json")
    assert found == run(VOTES, "--json")
    assert (found["alpha"], found["kappa"], found["false_pass_rate"]) == pytest.approx((1, 0.4, 0.5))


def test_a_persons_first_vote_counts_and_the_judges_last(run):
    found = run("item,rater,verdict\n1,judge,fail\n1,A,\n1,A,fail\n1,a,pass\n1,judge,pass", "--json")
    assert (found["false_pass_rate"], found["alpha"], found["votes_left_out"]["repeated"]) == (1, None, 1)
    assert any("first vote" in warning for warning in found["warnings"])


def test_without_json_it_prints_each_figure_with_its_denominator(run):
    printed = run(VOTES)
    assert "50.0%  1 of 2 · 1.3% to 98.7%" in printed and "count as missing: 1" in printed


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("item,rater,verdict\n", "no votes"),
        ("Title\nitem,who,verdict\n", "Line 2 has no column called rater"),
        ("1,judge,pass\n", "No header"),
        ("item,rater,verdict,Verdict\n", "two columns called verdict"),
        ('item,rater,verdict\n"a\nb",x,pass\n,x,pass\n', "Line 4 has no item"),
        ("item,rater,verdict\n1,x,y,pass\n", "Line 2: There are more cells"),
        ('item,rater,verdict\n1,x,pass\n2,"x,pass\n3,x,fail\n', "Line 3: There is a stray quotation"),
        ("item,rater,verdict,blind\n1,x,pass,maybe\n", "Line 2: blind is 'maybe'"),
        ("item,rater,verdict,score\n1,x,score,nan\n", "Line 2: the score"),
        ("item,rater,verdict,score\n1,x,score,3\n1,y,pass,\n", "Line 3: item 1 has both"),
        (b"PK\x03\x04", "Save it as CSV"),
        (b"PAR1 and no more", "Parquet file is damaged"),
        ('{"item": 1, "rater": "x", "verdict": "pass"}\n{"item": 2, "rater": "x"}', "Line 2 has no verdict"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(run, content, message):
    with pytest.raises(CommandError, match=message):
        run(content, "--json")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CommandError, match=r"gone\.csv cannot be read"):
        call_command("agreement", tmp_path / "gone.csv")


@given(st.text('=+-@ \t\r\n",;a答é'))
def test_what_we_export_is_read_back_unchanged(cell):
    content = as_csv([["Task ID", "answer"], ["x", cell]])
    assert list(find_table(text_of(content), {"task_id": ["task_id"]}).rows()) == [
        (2, {"task_id": "x", "answer": cell})
    ]
