import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.lab.changing import check_code, diffs, patches
from apps.lab.changing.merging import merged
from apps.lab.changing.typed import as_shown, restored
from tests.support import rows
from tests.support.toys import EDIT_TESTS

texts = st.text("ab \r\n")


@given(texts, texts)
def test_what_was_typed_is_kept_and_what_was_not_edited_is_the_original(original, typed):
    assert restored(as_shown(original).replace("\n", "\r\n"), original) == original
    original = original.replace("\r", "\r\n")
    assert as_shown(restored(typed, original)) == as_shown(typed)


def test_each_line_keeps_its_own_ending():
    assert restored("head\r\nONE\r\nnew\r\ntwo\r\nfoot\r\n", "head\none\r\ntwo\r\nfoot\n") == (
        "head\nONE\r\nnew\r\ntwo\r\nfoot\n"
    )


@pytest.mark.parametrize(
    "patch",
    [
        EDIT_TESTS + rows.new_file_patch("run.sh", "true", "100755"),
        "--- a/x\n+++ b/x\n@@ -1,2 +1,2 @@ def f():\n-a\n+b\n\n\n--- a/y\n+++ b/y\n@@ -1 +1 @@\n-a\r\n+b\r\n",
        "diff --git a/e b/e\nnew file mode 100644\n",
        "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+b\n",
    ],
)
def test_a_sound_patch_is_left_alone(patch):
    assert patches.recounted(patch) == patch


def test_git_sees_a_line_that_was_added_by_hand(tmp_path):
    patch = patches.recounted("--- /dev/null\n+++ b/x\n@@ -0,0 +1 @@\n+one\n+two")
    listed = subprocess.run(
        ["git", "apply", "--numstat"], input=patch.encode(), cwd=tmp_path, capture_output=True
    )
    assert listed.stdout == b"2\t0\tx\n"


def test_a_longer_hunk_does_not_send_the_next_to_other_lines_that_look_alike(tmp_path):
    (tmp_path / "x").write_text("a\nb\n" + "same\n" * 9)
    first, second = "@@ -1,2 +1,3 @@\n a\n+1\n+2\n+3\n b\n", "@@ -8,2 +9,3 @@\n same\n+here\n same\n"
    patch = patches.recounted(f"--- a/x\n+++ b/x\n{first}{second}")
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=tmp_path, check=True)
    assert (tmp_path / "x").read_text().endswith("b\n" + "same\n" * 6 + "here\n" + "same\n" * 3)


@pytest.mark.parametrize(
    ("patch", "words"),
    [
        ("def test(): pass", "names no file"),
        ("@@ -1 +1 @@\n-a\n+b", "name its file"),
        ("--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\nb", "Line 5"),
        ("--- a/x\n+++ b/x\n@@ -1 +1 @@", "changes nothing"),
        ("--- /dev/null\n+++ b/x\n@@ -0,0 +1 @@\n+a\n\n+b", "Line 5 is in a new file"),
        ("--- a/x\n+++ b/x\n@@ -1 +1,2 @@\n a\n+def f():\n    pass", "2 lines of the old file"),
    ],
)
def test_what_is_no_patch_is_refused(patch, words):
    with pytest.raises(patches.NotAPatch, match=words):
        patches.recounted(patch)


def test_check_code_is_read_and_never_run(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    code += "from __future__ import annotations\ndef outer():\n def inner(): 1"
    assert check_code.syntax_problem(code) == ""
    found = [check_code.defines(name, code, "shared = 1") for name in ("outer", "inner", "open", "shared")]
    assert found == [True, False, False, True] and not list(tmp_path.iterdir())
    assert check_code.syntax_problem("x = 1\nreturn x").startswith("Line 2")


def test_a_difference_marks_the_words_that_changed():
    [difference] = diffs.between({"a": "总额是 100 元", "b": "same"}, {"a": "总额是 250 元", "b": "same"})
    marked = [(line.kind, text) for line in difference.lines for text, differs in line.pieces if differs]
    assert marked == [("removed", "100"), ("added", "250")]


def test_a_new_part_of_an_item_is_listed_with_the_items_others():
    found = diffs.between({"a: weight": "1", "code": "1"}, {"a: tier": "x", "a: weight": "2", "code": "2"})
    assert [each.label for each in found] == ["a: tier", "a: weight", "code"]


def test_merging_keeps_both_sides_edits():
    base = {"items": {"a": {"weight": 2}}}
    theirs = {"items": {"a": {"weight": 2, "tier": "sanity"}, "b": None}, "check_code": "theirs"}
    assert merged(base, {"check_code": "mine"}, theirs) == {
        "items": {"a": {"tier": "sanity"}, "b": None},
        "check_code": "mine",
    }


def test_merging_keeps_a_table_that_was_emptied():
    base = {"tier_weights": {"critical": 3}, "model": "a"}
    together = merged(base, base | {"tier_weights": {}}, base | {"model": "b"})
    assert together == {"tier_weights": {}, "model": "b"}
