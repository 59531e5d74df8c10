import pytest
from playwright.sync_api import expect

from tests.browser.overhearing import holding, overhear, overhear_page
from tests.browser.workbench import MARKED, MARKER


def test_a_refused_and_then_failed_episode_tells_its_solver_nothing_of_the_hidden_tests(start, page):
    heard = overhear(page)
    bench = start(MARKED)
    overhear_page(page, heard)
    bench.run("echo 'mine = 1' > tests/test_more.py; echo kept > other.txt")
    bench.submit()
    refusal = page.locator("#refusal")
    expect(refusal.get_by_role("listitem")).to_have_text(["tests/test_more.py"])

    bench.ready().run("ls -R . && git status --short")
    bench.button("Revert these files").click()
    bench.answer("Revert")
    expect(refusal).to_be_hidden()
    bench.run("test ! -e tests/test_more.py -a -e other.txt")
    bench.submit()
    bench.expect_result("Reward 0")
    expect(page.locator("#changes")).to_contain_text("+kept")
    page.get_by_text("Terminal 1", exact=True).click()
    expect(page.locator(".replay")).to_contain_text("ended-")
    expect(page.get_by_text("Reveal")).to_have_count(0)
    episode = page.url
    page.get_by_role("link", name="Try again").click()
    page.get_by_role("link", name="My episodes").click()
    expect(page.get_by_text("Reward 0").first).to_be_visible()
    page.goto(episode)
    expect(page.locator("#changes")).to_contain_text("+kept")
    page.unroute_all(behavior="wait")

    assert holding(heard, MARKER) == []
    # The same listening does hear what a solver may know: on both sockets, in JSON and in pages.
    carriers = [address.partition("/episodes/")[2][36:] for address in holding(heard, "test_more.py")]
    assert {"/", "/terminals/1/", "/terminals/1/recording.cast?thin=1"} <= set(carriers)


@pytest.mark.full
def test_a_lead_sees_the_hidden_output_only_after_asking_for_it(sign_in, start, page):
    sign_in("lead")
    heard = overhear(page)
    bench = start(MARKED)
    bench.submit()
    bench.expect_result("Reward 0")
    assert holding(heard, MARKER) == []

    bench.button("Reveal the hidden test output").click()
    step = page.locator(".step", has_text="pytest")
    step.locator("summary").click()
    expect(step.locator(".output")).to_contain_text(f"test_{MARKER} FAILED")
    page.unroute_all(behavior="wait")
    assert holding(heard, MARKER)
    with page.expect_download() as download:
        step.get_by_role("link", name="Download all").click()
    assert f"test_{MARKER} FAILED" in download.value.path().read_text()
    page.get_by_role("link", name="Try again").click()
    expect(page.get_by_text("will be marked as exposed")).to_be_visible()
