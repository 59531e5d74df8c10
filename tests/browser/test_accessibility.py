"""The workbenches, which need a live sandbox. The other pages are in tests/access."""

import pytest
from playwright.sync_api import expect

from tests.browser.desk import Desk
from tests.browser.workbench import CODE, TERMINAL, Workbench
from tests.support import folders
from tests.support.accessibility import problems
from tests.support.answers import TUNE


def problems_in_every_tab(page):
    found = problems(page, "at first")
    for tab in page.get_by_role("tab").all():
        if tab.is_visible() and tab.get_attribute("aria-selected") != "true":
            tab.click()
            found += problems(page, tab.inner_text())
    return found


@pytest.mark.full
@pytest.mark.parametrize(("task", "kind"), [(CODE, Workbench), (TERMINAL, Workbench), (folders.ID, Desk)])
def test_no_workbench_has_a_serious_accessibility_problem(start, page, task, kind):
    bench = start(task, kind)
    if task == CODE:  # a tab that can be closed, and a change with its buttons
        bench.run("echo more >> README.md")
        bench.open("README.md")
        expect(page.locator(".diff-actions")).to_be_attached()
    found = problems_in_every_tab(page)
    bench.button("Give up").click()
    expect(bench.dialog).to_be_visible()
    found += problems(page, "the dialog")
    assert not found, "\n".join(found)


@pytest.mark.full
def test_the_composer_has_no_serious_accessibility_problem(site, sign_in, page):
    sign_in()
    page.goto(f"{site.url}/tasks/?family=music")
    page.locator(".task-title").first.click()
    page.get_by_role("button", name="Start").click()
    Workbench(page).editor.fill(TUNE)
    expect(page.locator(".abcjs-notehead").first).to_be_visible()
    found = problems_in_every_tab(page)
    assert not found, "\n".join(found)
