import pytest
from playwright.sync_api import expect

from tests.browser.workbench import MARKED, MARKER


@pytest.mark.full
def test_a_lead_goes_from_a_failed_grade_into_its_shell_and_reruns_the_failing_test(
    site, sign_in, start, page
):
    sign_in("lead")
    bench = start(MARKED)
    bench.run("echo my-own-work > other.txt")
    bench.submit()
    bench.expect_result("Reward 0")
    page.goto(f"{site.url}/lab/tasks/{MARKED}/")
    bench.button("Open in the lab").click()
    page.locator("main a[href^='/lab/grades/']").first.click()
    bench.expect_result("Reward 0")
    grade = page.url

    bench.button("Open a shell").click()
    bench.ready()
    expect(page.locator("#guide")).to_contain_text("The hidden tests are in place")
    expect(bench.button("Submit")).to_have_count(0)
    expect(bench.screen).to_contain_text("as-grader 'python -m pytest")
    bench.focus_terminal()
    page.keyboard.press("Enter")
    expect(bench.screen).to_contain_text(f"FAILED tests/test_{MARKER}.py::test_{MARKER}")
    expect(bench.screen).to_contain_text("[Exit code 1.]")

    bench.run(f"grep my-own-work other.txt && sed -i 's/==/!=/' tests/test_{MARKER}.py && as-grader")
    expect(bench.screen).to_contain_text("2 passed")
    bench.button("Close").click()
    bench.answer("Close the shell")
    expect(page).to_have_url(grade)
    bench.expect_result("Reward 0")
