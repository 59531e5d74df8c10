"""The rubric grader on a real snapshot."""

import pytest

from apps.episodes import headless
from apps.sandboxes import frozen
from tests.grading.rubrics import rule
from tests.support.folders import CHECK_CODE, ITEMS, make_general_task
from tests.support.toys import sh

pytestmark = pytest.mark.django_db(transaction=True)

LISTING = """
def listing(workspace):
    return {"score": 1, "detail": sorted(path.name for path in workspace.iterdir())}
"""
WORK = b"""
ln -s ../system/ledger/state.db planted.db; ln -s /before baseline
rm notes.txt; echo new > added.txt
echo 'The balance is 100.50.' > answer.md
mcp_call ledger post_entry '{"account": "fees", "amount": 5, "dry_run": false}'
"""


def test_a_submission_is_graded_on_its_files_and_databases_but_not_its_links(
    tmp_path, helper_image, judge, monkeypatch
):
    items = [*ITEMS, rule("listing", weight=0)]
    task = make_general_task(tmp_path, helper_image, items=items, check_code=CHECK_CODE + LISTING)
    judge.passes_when(lambda prompt: "100.50" in prompt.evidence)
    episode = headless.begin(task)
    try:
        assert headless.run_file(episode, "bash -e", WORK).exit_code == 0
        monkeypatch.setattr(frozen, "SIZE_LIMIT", 2**20)
        sh(episode, "head -c 20000000 /dev/zero > big")
        refusal = headless.hand_in(episode)
        sh(episode, "rm big")
        assert refusal.status == "rejected" and "Delete some files" in refusal.summary and episode.is_open
        grade = headless.hand_in(episode)
    finally:
        headless.end(episode)
    assert grade.reward == 1
    assert grade.verdicts.last().detail == "['added.txt', 'answer.md', '资料']"
    effects = grade.effects.content
    assert {file["path"]: file["kind"] for file in effects["files"]} == {
        "added.txt": "added",
        "notes.txt": "removed",
    }
    assert [(table["table"], table["added"]) for table in effects["tables"]] == [("entries", 1)]
