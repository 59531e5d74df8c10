"""Every page that the table of routes reaches, in a browser, under axe-core."""

from urllib.parse import urlencode

import pytest
from django.conf import settings
from playwright.sync_api import expect

from tests.access import table, walking
from tests.access.people import ANYBODY, Person
from tests.access.row import TokenRow
from tests.access.world import World
from tests.support.accessibility import problems

MAIN = {
    "home",
    "accounts:sign_in",
    "tasks:list",
    "tasks:detail",
    "episodes:detail",
    "batches:list",
    "reviews:item",
    "agreement:overview",
    "lab:home",
    "lab:grade",
}


@pytest.fixture
def world(transactional_db, judge, tmp_path):
    return World(tmp_path, judge)


def is_a_whole_page(response):
    return response.status == 200 and response.body().startswith(b"<!doctype html>")


@pytest.mark.parametrize("main", [True, pytest.param(False, marks=pytest.mark.full)], ids=["main", "others"])
def test_no_page_has_a_serious_accessibility_problem(main, world, live_server, page):
    found, examined = [], set()
    for row in (row for part, rows in table.load().items() if part != "sockets" for row in rows):
        if isinstance(row, TokenRow) or (row.name in MAIN) != main:
            continue
        address, data = walking.address_and_data(row, world)
        url = f"{live_server.url}{address}?{urlencode(data)}"
        person = Person.OUTSIDER if row.who == ANYBODY else walking.most_trusted(row)
        page.goto("about:blank")
        page.context.clear_cookies()
        if session := world.cookies[person].get(settings.SESSION_COOKIE_NAME):
            page.context.add_cookies(
                [{"name": settings.SESSION_COOKIE_NAME, "value": session, "url": live_server.url}]
            )
        if is_a_whole_page(page.request.get(url, max_redirects=0)):
            page.goto(url)
            expect(page.locator("#review:not([data-ready])")).to_have_count(0)  # its buttons start dimmed
            found += problems(page, row.name)
            examined.add(row.name)
    page.goto("about:blank")
    assert examined == MAIN if main else len(examined) > 50
    assert not found, "\n".join(found)


def test_a_serious_problem_in_one_theme_is_found(page):
    page.set_content(
        '<html lang="en"><title>Faint</title><style>[data-theme=dark] p { color: #eee }</style>'
        '<p style="width: 2000px">Text</p>'
    )
    sideways, faint = problems(page, "here")
    assert sideways == "here: the page scrolls sideways"
    assert faint.startswith("here: color-contrast (serious, dark) at <p")
