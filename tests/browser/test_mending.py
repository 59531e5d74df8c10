"""A lead mends a wrong verdict: the anchor, a run over stored submissions, the flips and promotion."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.folders import ID
from tests.support.judge import verdict

ANSWERS = {
    "right-model": "The balance is 100.50. The fee is 5.",
    "lucky-model": "The balance is 105.50. The fee is 5.",
    "idle-model": "I could not open the ledger.",
}


def seed(folder):
    """Runs in the console's own process. The anchor names the wrong balance."""
    from apps.grading import submissions
    from apps.tasks.folders import obtain
    from tests.grading.rubrics import llm
    from tests.support.answers import grade_again
    from tests.support.folders import make_general_task

    items = [llm("balance", pass_anchor="105.50"), llm("fee", pass_anchor="fee is 5")]
    task = make_general_task(folder, "image", items=items)
    for name, answer in ANSWERS.items():
        grade_again(
            submissions.store(task.revision, "import", None, name, answer=answer, folder=obtain(task))
        )


@pytest.fixture
def served(console, judge, tmp_path):
    judge.respond = lambda prompt: verdict(prompt.item_id, prompt.anchor in prompt.evidence)
    console.environment.update(judge.environment)
    console.run("shell", "-c", f"from {__name__} import seed; seed({str(tmp_path)!r})")
    return console.serve()


@pytest.mark.full
def test_from_a_wrong_verdict_to_promotion(served, judge, page):
    def press(name, role="button"):
        page.get_by_role(role, name=name).first.click()

    def row(author):
        return page.get_by_role("row").filter(has_text=author)

    page.goto(served.link("engineer", "lead"))
    page.goto(f"{served.url}/lab/tasks/{ID}/")
    press("Open in the lab")
    row("right-model").get_by_role("link", name="Reward 0.5").click()
    wrong, grade = page.locator(".rubric-item").filter(has_text="balance").first, page.url
    expect(wrong.locator(".result")).to_have_text("Fail")
    wrong.get_by_role("link", name="Edit this item").click()
    page.get_by_role("group", name="balance").get_by_label("Anchor").fill("100.50")
    page.get_by_label("Note").fill("The ledger says 100.50")
    press("Save as a draft")
    expect(page.get_by_role("heading", name="Amendment 1")).to_be_visible()
    amendment = page.url

    page.goto(grade)
    page.get_by_label("Rerun under").select_option(label="Amendment 1: The ledger says 100.50")
    press("Rerun balance")
    expect(page.get_by_label("Grade B")).to_contain_text("Reward 1")
    assert [prompt.anchor for prompt in judge.prompts[6:]] == ["100.50"]

    page.goto(amendment)
    press("Run over stored submissions", "link")
    page.get_by_label("Ask afresh").check()
    expect(page.locator("#calls")).to_have_text("6")
    page.get_by_label("Ask afresh").uncheck()
    expect(page.locator("#calls")).to_have_text("2")
    press("Start the run")
    expect(page.locator("#rewards")).to_have_text("1 up, 1 down")
    expect(row("right-model")).to_contain_text(re.compile(r"Reward up\s+▲ balance 0 → 1"))
    expect(row("lucky-model")).to_contain_text(re.compile(r"Reward down\s+▼ balance 1 → 0"))
    expect(row("idle-model")).to_have_count(0)
    row("lucky-model").get_by_role("link", name="Compare").click()
    expect(page.get_by_label("Grade B")).to_contain_text("Reward 0.5")
    page.go_back()

    press("Promote…", "link")
    press("Promote")
    press("Regrade officially", "link")
    expect(page.locator("#submissions")).to_have_text("3")
    expect(page.locator("#calls")).to_have_text("0")
    press("Start the regrade")
    expect(page.locator("#rewards")).to_have_text("1 up, 1 down")
    assert len(judge.prompts) == 9
    page.goto(f"{served.url}/submissions/")
    expect(row("right-model")).to_contain_text("Reward 1")
