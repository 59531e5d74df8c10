"""The review screen's timing, in Chromium."""

import pytest
from playwright.sync_api import expect

SET_UP = """
from django.conf import settings
from apps.accounts import links
from apps.reviews import queues
from tests.support.answers import answered, rubric_task

answered(rubric_task(settings.MIMO_HOME.parent, "abc"), "An answer.")
queues.pick(queues.judged(), links.owner())
"""
VOTES = "from apps.reviews.models import Vote; print(*Vote.objects.values_list('verdict', flat=True))"


@pytest.mark.full
def test_an_item_too_new_to_have_been_read_takes_no_vote_but_undo_works(console, page):
    console.run("shell", "-c", SET_UP)
    page.goto(console.serve().link("reviewer", "reviewer"))
    page.goto(f"{console.url}/review/queues/1/")
    page.get_by_role("button", name="Start reviewing").click()
    expect(page.locator("#review[data-ready]")).to_be_visible()
    first = page.url
    page.evaluate("() => { window.setTimeout = () => 0; }")  # so the next item stays new
    page.keyboard.press("f")
    expect(page).not_to_have_url(first)
    page.keyboard.press("p")
    page.keyboard.press("u")
    expect(page).to_have_url(first)
    assert console.run("shell", "-v0", "-c", VOTES).stdout.split() == ["fail", "withdrawn"]
