"""A reviewer's sitting, by keyboard alone."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.overhearing import holding, overhear, overhear_page
from tests.support.judge import verdict
from tests.support.needs import ROOT, missing

AUTHOR = "author_5d1f"
ANSWER = "# 现金对账\n\nThe balance is **100.50**. 银行手续费为五元。It ties out.\n\n" + "\n\n".join(
    f"第 {number} 段：经核对，现金账户的期初余额与总账一致，差异来自尚未入账的办公用品支出，应当补记。"
    for number in range(40)
)


def seed(folder):
    """Runs in the console's own process. Queue 1 has three rubric items, and then a piece."""
    from apps.accounts.models import User
    from apps.reviews import queues
    from tests.support.answers import TUNE, answered, music_task, rubric_task

    author = User.objects.create_user(AUTHOR)
    for task, answer in ((rubric_task(folder, ["one", "two", "three"]), ANSWER), (music_task(), TUNE)):
        queues.pick(queues.judged().filter(grade__submission=answered(task, answer, author)), author)


@pytest.fixture
def served(console, judge, tmp_path):
    from tests.support.answers import scores

    if not (ROOT / "static" / "dist" / "review.js").exists():
        missing("The browser's scripts are not built; run `npm ci && npm run build`")
    judge.respond = lambda prompt: (
        verdict(prompt.item_id, True, f"reason_on_{prompt.item_id}") if prompt.anchor else scores(7)
    )
    console.environment.update(judge.environment)
    console.run("migrate")
    console.run("shell", "-c", f"from {__name__} import seed; seed({str(tmp_path)!r})")
    return console.serve()


@pytest.mark.full
def test_a_sitting_by_keyboard(served, page):
    press, strip, evidence = page.keyboard.press, page.locator("#strip"), page.locator("#evidence")
    reason, progress = page.get_by_label("Reason"), page.locator("#review-progress")

    def ready(done):
        expect(progress).to_contain_text(f"{done} done")
        page.locator("#review[data-ready]").wait_for()
        return page.locator(".asked h2 .mono").inner_text()

    page.goto(served.link("rev", "reviewer"))
    heard = overhear(page)
    page.goto(f"{served.url}/review/queues/1/end/")
    page.get_by_role("button", name="Go on reviewing").press("Enter")
    first, first_url = ready(0), page.url
    overhear_page(page, heard)
    assert not [address for address, _ in heard if re.search("brief|documents|calls", address)]

    press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Rubric is wrong")
    press("p")
    press("Escape")
    press("m")
    expect(evidence).to_contain_text("**100.50**", use_inner_text=True)
    press("m")
    press("b")
    expect(page.locator("#brief")).to_contain_text("Reconcile the ledger.")
    press("e")
    expect(page.locator("#calls")).to_contain_text("No calls")
    press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type("fee of")
    press("Enter")
    expect(page.locator("#document")).to_contain_text("Post a fee of 5")
    press("Escape")
    for key in ("a", "q", "ArrowDown", "Shift+ArrowDown", "f", "Enter", "r"):
        press(key)
    page.keyboard.type("puffs")
    press("Enter")
    for held in ({"repeat": True}, {"isComposing": True}, {"ctrlKey": True}):
        evidence.dispatch_event("keydown", {"key": "p", **held})
    quotation = page.get_by_label("Quotation", exact=True)
    expect(quotation).to_have_text("The balance is 100.50. 银行手续费为五元。")

    page.route("**/vote/*", lambda route: route.abort(), times=1)
    press("f")
    expect(page.locator("#review-problem")).to_contain_text("Your vote was not saved.")
    expect(reason).to_have_value("puffs")
    page.reload()
    assert ready(0) == first
    expect(reason).to_have_value("puffs")
    assert holding(heard, "reason_on_") == holding(heard, AUTHOR) == []

    press("End")
    page.wait_for_function(
        "e => e.scrollTop + e.clientHeight >= e.scrollHeight - 1", arg=evidence.element_handle()
    )
    place = evidence.evaluate("e => e.scrollTop")
    # The second press comes at the very moment at which the next item appears.
    page.evaluate("""new MutationObserver((_, watcher) => {
        watcher.disconnect();
        document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "f", bubbles: true}));
    }).observe(document.getElementById("review"), {childList: true})""")
    press("f")
    second = ready(1)
    assert page.url != first_url and evidence.evaluate("e => e.scrollTop") == place > 0
    expect(strip).to_contain_text(re.compile(f"Fail.*puffs.*Pass.*disagrees.*reason_on_{first}", re.DOTALL))
    expect(reason).to_have_value("")
    assert holding(heard, f"reason_on_{second}") == []

    page.go_back()
    expect(strip).to_contain_text("This item")
    expect(quotation).to_contain_text("银行手续费")
    page.go_forward()
    expect(strip).to_contain_text("Your last vote")
    assert ready(1) == second
    press("u")
    assert (ready(0), page.url) == (first, first_url)
    expect(strip).to_contain_text("Your first vote is kept: Fail")
    press("p")
    assert ready(1) == second
    press("s")
    expect(page.locator(".asked h2 .mono")).not_to_have_text(second)
    ready(1)
    press("w")

    ready(2)
    expect(page.locator("abc-piece svg").first).to_be_visible()
    press("Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    press("t")
    expect(page.get_by_role("heading", name="1 item is left for you")).to_be_visible()
    expect(strip).to_contain_text(re.compile("10 of 10.*7 of 10.*The phrases answer", re.DOTALL))
    assert holding(heard, f"reason_on_{second}") == holding(heard, AUTHOR) == []
