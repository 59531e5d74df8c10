import pytest
from playwright.sync_api import expect

from tests.faults.pages import sit_down
from tests.faults.site import CODE, GATED, GENERAL, ITEMS, judged
from tests.support.judge import HANG
from tests.support.needs import eventually

pytestmark = pytest.mark.full


def test_while_typing(site, promises, page):
    solver = site.start(GENERAL)
    desk = sit_down(page, solver).ready()
    desk.run("kept=still-here")
    desk.type("Before. ")
    desk.expect_saved("Before. ")
    promises.saw_saved(promises.files, solver, "Before. ", "answer.md")

    def kill_at_a_save(route):
        site.kill()
        route.continue_()

    page.route("**/file/", kill_at_a_save, times=1)
    desk.type("During. ")
    expect(page.locator("#connection")).to_have_text("Reconnecting…")
    expect(desk.state).to_contain_text("Not saved")
    desk.type("After.")
    desk.tab("Notes").click()
    page.locator("#notes").fill("Typed with no server")
    expect(page.locator("#notes-state")).to_contain_text("Not saved. The server does not answer.")
    assert site.process is None

    site.serve()
    desk.expect_saved("Before. During. After.")
    expect(page.locator("#notes-state")).to_have_text("Saved")
    promises.saw_saved(promises.files, solver, "Before. During. After.", "answer.md")
    promises.saw_saved(promises.notes, solver, "Typed with no server")
    desk.ready().run('test "$kept" = still-here')
    promises.check()


def test_while_freezing_testing_and_judging(site, promises):
    """One kill strikes three submissions, each at its own stage."""
    site.judge.respond = lambda prompt: judged(prompt) if prompt.item_id in ITEMS[:2] else HANG
    freezing, testing, judging = promises.solve(CODE), promises.solve(GATED), site.start(GENERAL)
    promises.save_file(judging, "answer.md", "The balance is 100.50.\n").raise_for_status()
    promises.submit(testing)
    promises.submit(judging, 0.75)
    site.tests_running()
    stored = "SELECT count(*), count(status) FROM grading_attempt"
    eventually(lambda: site.query(stored) == [(4, 2)] and len(site.judge.prompts) == 4, 120)
    with site.relay.catching(b"/commit?") as committing:
        promises.submit(freezing)
        assert committing.wait(120)
        site.kill()
    running = [site.row(each, "j.kind, j.state") for each in (freezing, testing, judging)]
    assert running == [("freeze_episode", "running"), ("grade", "running"), ("grade", "running")]

    site.mended()
    site.let_tests_end(site.tests_running())
    promises.check()
    assert sorted(prompt.item_id for prompt in site.judge.prompts) == sorted(ITEMS[2:])
    cut_short, answered = (None, None, "the console stopped before a reply came"), (200, 120, "")
    assert site.exchanges(judging) == {
        **{item: [answered] for item in ITEMS[:2]},
        **{item: [cut_short, answered] for item in ITEMS[2:]},
    }
    assert site.query(stored) == [(0, 0)]
