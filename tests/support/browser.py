import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.needs import missing

expect.set_options(timeout=60_000)


def launch(playwright):
    lightest = os.environ.get("MIMO_CHROMIUM", "chromium-headless-shell")
    names = [lightest, "chromium", "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        missing("Chromium is not on the PATH; install it or set MIMO_CHROMIUM")
    return playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def browser():
    """One for each test: while Playwright runs, its event loop keeps Django's test client from working."""
    with sync_playwright() as playwright:
        browser = launch(playwright)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A page of the smallest supported size. A script error or a content policy breach fails the test."""
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    context.set_default_timeout(60_000)
    problems = []
    context.on("weberror", lambda error: problems.append(str(error.error)))
    context.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
    yield context.new_page()
    assert problems == []
