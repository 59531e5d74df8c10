import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.workbench import CODE, FAULTY, MARKED, TERMINAL, Workbench, solution
from tests.support.needs import ROOT


def test_a_fix_made_in_the_terminal_across_a_reload_earns_1_and_a_wrong_fix_0(site, page, sign_in):
    sign_in()
    page.get_by_role("link", name="Tasks", exact=True).click()
    page.get_by_role("searchbox").press_sequentially("table of contents")
    expect(page.locator("#task-count")).to_have_text("1 task")
    page.get_by_role("link", name="Table of contents links break").click()
    expect(page.get_by_role("radio", name="Baseline")).to_be_checked()
    page.get_by_role("button", name="Start").click()
    bench = Workbench(page).ready()
    expect(page.locator("#brief")).to_contain_text("Accents come off Latin letters")
    expect(page.locator("#rules")).to_contain_text("tests")

    bench.write("/tmp/fix.sh", solution(CODE))
    page.keyboard.type("fix=/tmp/fix.sh; echo half-$((1 + 1))\n")
    expect(bench.screen).to_contain_text("half-2")
    bench.reload()
    expect(bench.screen).to_contain_text("half-2")
    bench.run('sh "$fix"')
    bench.submit()
    bench.expect_result("Reward 1")
    expect(page.locator("#changes")).to_contain_text("+def free_slug(text, taken):")

    page.get_by_role("link", name="Try again").click()
    expect(page.get_by_role("radio", name="Practice")).to_be_checked()
    page.get_by_role("button", name="Start").click()
    bench.ready()
    bench.write("/tmp/fix.sh", solution(CODE) + (ROOT / f"tests/samples/near_misses/{CODE}.sh").read_text())
    bench.run("sh /tmp/fix.sh")
    bench.submit()
    bench.expect_result("Reward 0")
    expect(page.locator("#result")).to_contain_text(re.compile(r"Exit code\s*1.*Failed\s*[1-9]", re.DOTALL))


@pytest.mark.full
def test_a_terminal_task_is_solved_and_a_double_click_submits_once(start, page):
    bench = start(TERMINAL)
    bench.write("/tmp/fix.sh", solution(TERMINAL))
    bench.run("sh /tmp/fix.sh")
    bench.button("Submit").dblclick()
    expect(bench.dialog).to_have_count(1)
    bench.dialog.get_by_role("button", name="Submit").dblclick()
    bench.expect_result("Reward 1")
    expect(page.get_by_text("The work was frozen and submitted")).to_have_count(1)


@pytest.mark.full
def test_the_keyboard_keeps_its_place_through_a_refusal_and_folded_rules_stay_folded(start, page):
    bench, keys = start(MARKED), page.keyboard
    page.get_by_text("Rules", exact=True).click()
    bench.run("touch tests/test_more.py")
    bench.reload()
    expect(page.locator("#rules")).not_to_have_attribute("open", "")

    bench.open("inkwell/slugs.py")
    expect(bench.entry("slugs.py")).to_be_in_viewport()
    bench.submit()
    expect(page.locator("#refusal")).to_be_focused()
    keys.press("Shift+F6")
    keys.press("F6")
    expect(bench.button("Revert these files")).to_be_focused()
    keys.press("Enter")
    bench.answer("Revert")
    expect(page.locator("#refusal")).to_be_hidden()
    expect(bench.editor).to_be_focused()


@pytest.mark.full
def test_a_fault_is_no_zero_and_can_be_graded_again(start, page):
    bench = start(FAULTY)
    bench.submit()
    bench.expect_result("Grader fault, no score")
    bench.button("Grade again").click()
    expect(page.locator("#timeline").get_by_text("Grader fault")).to_have_count(2)
    expect(bench.button("Grade again")).to_be_visible()


@pytest.mark.full
def test_giving_up_keeps_the_notes_the_timeline_and_the_replay(bench, page):
    bench.run("echo replayed-$((6 * 7))")
    page.get_by_label("Notes").fill("题目不清楚\nsecond line")
    bench.button("Give up").click()
    bench.answer("Give up")
    bench.expect_result("Given up")
    expect(page.get_by_label("Notes")).to_have_value("题目不清楚\nsecond line")
    expect(page.locator("#timeline")).to_contain_text("Gave up")

    held = []
    page.route("**/dist/result.js?*", lambda route: held.append(route), times=1)
    page.reload(wait_until="commit")
    page.get_by_label("Notes").fill("afterwards")  # before the page's script has arrived
    held[0].continue_()
    expect(page.locator("#notes-state")).to_have_text("Saved")
    assert "afterwards</textarea>" in page.request.get(page.url).text()

    page.get_by_text("Terminal 1", exact=True).click()
    expect(page.locator(".replay")).to_contain_text("replayed-42")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the recording").click()
    header, *events = map(json.loads, download.value.path().read_text().splitlines())
    assert header["version"] == 2
    assert "replayed-42" in "".join(text for _, kind, text in events if kind == "o")
