"""A lead, an annotator and a reviewer, from a batch to the agreement page."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.desk import Desk
from tests.browser.overhearing import holding, overhear, overhear_page
from tests.grading.rubrics import llm
from tests.support import folders, rows
from tests.support.answers import BRIEF, TUNE, scores
from tests.support.judge import verdict

ANNOTATOR = "annotator_5d1f"
# The reviewer's key on each item. The judge passes the first two, so it has one false pass in two fails.
VOTES = {"balance": "p", "fee": "f", "rent": "f"}


@pytest.fixture
def served(console, judge, helper_image, tmp_path):
    judge.respond = lambda prompt: (
        verdict(prompt.item_id, prompt.item_id != "rent", f"reason_on_{prompt.item_id}")
        if prompt.anchor
        else scores(7)
    )
    console.environment.update(judge.environment)
    items = [llm(id, weight=1) for id in VOTES]
    knowledge = folders.write_general_dataset(tmp_path / "knowledge", helper_image, items=items)
    tune = rows.music_row("gK-1", BRIEF, tag="", nvoice_want=1, meter="4/4")
    console.run("import_tasks", knowledge, rows.write_dataset(tmp_path / "music", [tune]))
    return console.serve()


def click(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def go(page, name):
    page.get_by_role("banner").get_by_role("link", name=name, exact=True).click()


def tab_to(page, control):
    control.wait_for()
    for _ in range(40):
        if control.evaluate("control => control === document.activeElement"):
            return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach {control}")


def invite(page, role):
    go(page, "People")
    page.locator("select[name=role]").select_option(role)
    page.locator("form[action$='invitations/'] button").click()
    return page.get_by_label("Link", exact=True).input_value()


def join(page, link, name):
    become(page, [], link)
    page.locator("[name=username]").fill(name)
    for field in page.locator("[type=password]").all():
        field.fill("a long enough phrase")
    page.keyboard.press("Enter")
    expect(page.get_by_text(f"Welcome, {name}")).to_be_visible()


def become(page, cookies, url):
    page.goto("about:blank")  # or a page that polls would be sent to sign in
    page.context.clear_cookies()
    page.context.add_cookies(cookies)
    page.goto(url)


def make_batch(page):
    go(page, "Batches")
    click(page, "New batch")
    page.get_by_label("A list of ids").check()
    page.get_by_label("Task ids").fill(f"{folders.ID}, GK-1, gK-1, gK-77")
    page.get_by_label("Name").fill("Pilot")
    page.get_by_label("Guidelines").fill("Work **alone**.")
    click(page, "Create batch")
    expect(page.get_by_text("Left out: 1 unknown")).to_be_visible()
    click(page, "Create batch")
    expect(page.get_by_text("2 tasks are free for you.")).to_be_visible()


def attempt(page):
    """Of whichever task Next gives."""
    click(page, "Next")
    page.get_by_text("Guidelines of Pilot").click()
    expect(page.get_by_text("Work alone.")).to_be_visible()
    desk, music = Desk(page), page.get_by_role("heading", level=1).get_attribute("title") == "gK-1"
    if music:
        desk.editor.fill(TUNE)
    else:
        desk.ready().type("The balance is 100.50. 银行手续费为五元。")
    desk.submit()
    expect(page.get_by_role("heading", name="Before you see your score")).to_be_visible()
    assert "Reward" not in page.content()
    page.get_by_label("4 Probably").check()
    page.get_by_label("Yes").check()
    click(page, "Show my score")
    expect(page.locator("#result h2")).to_contain_text("Reward" if music else "Reward 0.6")


def review_by_keyboard(page):
    heard, reasons = (
        overhear(page),
        {**{id: f"reason_on_{id}" for id in VOTES}, "piece": "The phrases answer"},
    )
    tab_to(page, page.get_by_role("link", name="Review", exact=True))
    tab_to(page, page.get_by_role("button", name="Review Pilot sample"))
    for done in range(4):
        expect(page.locator("#review-progress")).to_contain_text(f"{done} done")
        page.locator("#review[data-ready]").wait_for()
        overhear_page(page, heard)
        asked = page.locator(".asked").inner_text()
        id = next((id for id in VOTES if f"Is {id} there?" in asked), "piece")
        assert [holding(heard, reason) for reason in reasons.values()] == [[]] * len(reasons)
        assert page.locator(".asked, #evidence").get_by_text(re.compile("Reward|Judge")).count() == 0
        page.keyboard.press(VOTES.get(id, "7"))
        expect(page.locator("#told-judge")).to_contain_text(reason := reasons.pop(id))
        assert holding(heard, reason)
    expect(page.get_by_role("heading", name="Nothing more for you")).to_be_visible()
    assert holding(heard, ANNOTATOR) == []
    page.unroute_all()


def test_from_a_batch_to_the_agreement_page(served, page):
    page.goto(served.link("lead", "lead"))
    lead = page.context.cookies()
    invitations = {role: invite(page, role) for role in ("annotator", "reviewer")}
    make_batch(page)

    join(page, invitations["annotator"], ANNOTATOR)
    go(page, "Batches")
    click(page, "Pilot")
    attempt(page)
    attempt(page)
    click(page, "Next")
    expect(page.get_by_role("region", name="Your next task")).to_contain_text("2 already tried by you")
    expect(page.locator("table.episodes tbody tr")).to_have_count(2)

    become(page, lead, page.url)
    expect(page.get_by_role("main")).to_contain_text(ANNOTATOR)
    click(page, "Make a review queue")
    expect(page.get_by_label("Batch").locator("option:checked")).to_have_text("Pilot")
    page.get_by_label("Reviewers per item").fill("1")
    page.get_by_label("Name").fill("Pilot sample")
    expect(page.locator("#count")).to_contain_text("4 items")
    click(page, "Make the queue")
    expect(page.get_by_role("heading", name="Pilot sample")).to_be_visible()

    join(page, invitations["reviewer"], "reviewer")
    review_by_keyboard(page)

    become(page, lead, served.url)
    go(page, "Review")
    click(page, "Disagreements")
    click(page, "Open the first of 1")
    expect(page.get_by_role("region", name="Verdicts")).to_contain_text(
        re.compile("reason_on_fee.*reviewer.*Fail.*first vote, blind", re.DOTALL)
    )
    page.get_by_role("radio", name="Pass").check()
    page.get_by_role("radio", name="Human slip").check()
    click(page, "Settle and open the next")
    expect(page.get_by_text("is settled.")).to_be_visible()

    go(page, "Agreement")
    rubric = page.get_by_role("region", name="Rubric verdicts")
    false_passes = rubric.locator(".headline tbody tr", has_text="bad work rewarded").locator("a.value")
    expect(false_passes).to_have_text([re.compile(r"^\s*50(\.0)?%"), re.compile(r"^\s*0(\.0)?%")])
    expect(rubric).to_contain_text(re.compile("1 Human slip", re.IGNORECASE))
    expect(page.get_by_role("region", name="Music scores")).to_contain_text("1 item")
    false_passes.first.click()
    expect(page.locator(".behind tbody tr")).to_have_text([re.compile(f"{ANNOTATOR}.*Settled", re.DOTALL)])
