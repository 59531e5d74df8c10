import re

import pytest
from playwright.sync_api import expect


@pytest.mark.full
def test_a_blank_answer_is_refused_and_the_editor_stays_in_step_with_the_terminal(desk, page):
    problem, conflict = page.locator("#answer-problem"), page.locator("#conflict")
    expect(page.get_by_text("Your final response goes in answer.md")).to_be_in_viewport()
    desk.button("Submit").click()
    expect(problem).to_contain_text("There is no answer yet")
    expect(desk.editor).to_be_focused()
    desk.type(" \n")
    desk.button("Submit").click()
    desk.expect_saved(" \n")
    expect(problem).to_be_visible()
    expect(desk.dialog).to_have_count(0)

    desk.type("**余额** <script>alert(1)</script>\n")
    expect(problem).to_be_hidden()
    desk.expect_saved(" \n**余额** <script>alert(1)</script>\n")
    desk.tab("Preview").click()
    expect(page.locator("#answer-preview strong")).to_have_text("余额")
    expect(page.locator("#answer-preview script")).to_have_count(0)
    desk.run("grep -q 余额 answer.md && echo shell > answer.md")
    expect(page.locator("#answer-preview")).to_have_text("shell")
    page.keyboard.press("Alt+4")
    expect(desk.editor).to_have_text("shell")

    # Saves are held back, so that both sides change.
    def conflicting(mine, theirs):
        page.route("**/file/", lambda route: route.abort())
        desk.type(mine)
        desk.run(f"echo {theirs} > answer.md")
        expect(desk.state).to_have_text("Conflict")
        page.unroute("**/file/")

    conflicting("mine", "theirs")
    desk.button("Submit").click()
    expect(desk.editor).to_be_focused()
    desk.button("Keep mine").click()
    desk.expect_saved("shell\nmine")
    conflicting(" again", "theirs")
    desk.button("Load the sandbox's").click()
    desk.expect_saved("theirs\n")

    desk.run("rm answer.md")
    expect(conflict).to_contain_text("deleted")
    desk.button("Save it again").click()
    desk.expect_saved("theirs\n")


@pytest.mark.full
def test_no_keystroke_is_lost_to_a_reload_a_pause_a_lost_reply_or_submit(desk, page):
    page.route("**/file/", lambda route: route.abort())
    desk.type("one")
    page.keyboard.press("Control+s")
    expect(desk.state).to_have_text("Not saved")
    desk.button("Submit").click()
    expect(desk.editor).to_be_focused()
    desk.type(" two")
    desk.reload()
    expect(desk.editor).to_have_text("one two")
    page.unroute("**/file/")
    desk.expect_saved("one two")

    # The save arrives and its reply does not. Nor does any later one, or the page would recover unseen.
    arrived = []

    def lose_replies(route):
        if not arrived and route.request.method == "GET":
            return route.continue_()
        if not arrived:
            arrived.append(route.fetch().status)
        return route.abort()

    page.route(re.compile("/file/"), lose_replies)
    desk.type(" three")
    page.keyboard.press("Control+s")
    expect(desk.state).to_have_text("Not saved")
    desk.type(" four")
    page.unroute_all(behavior="wait")
    assert arrived == [200]
    desk.expect_saved("one two three four")

    desk.button("Move right").click()
    desk.type(" five")
    desk.button("Pause").click()
    expect(desk.button("Resume")).to_be_visible()
    assert "one two" not in page.content()
    desk.button("Resume").click()
    desk.ready().type(" six")
    desk.submit()
    expect(page.get_by_role("article", name="Your answer")).to_have_text("one two three four five six")
