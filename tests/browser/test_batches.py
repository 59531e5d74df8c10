import pytest
from playwright.sync_api import expect

SET_UP = "from tests.support.batches import tunes; tunes(3)"
NEARLY_UP = (
    "from apps.episodes.models import Episode; Episode.objects.update(time_limit=600, banked_seconds={})"
)


@pytest.mark.full
def test_a_timed_attempt_warns_and_is_submitted_at_its_limit(console, page):
    console.run("shell", "-c", SET_UP)
    console.serve()
    page.goto(console.link("lead", "lead"))
    page.goto(f"{console.url}/batches/")
    page.get_by_role("link", name="New batch").click()
    page.get_by_label("A list of ids").check()
    page.get_by_label("Task ids").fill("gK-0, gK-1")
    page.get_by_label("Name").fill("Tunes")
    page.get_by_label("Time limit").fill("10")
    page.get_by_role("button", name="Create batch").click()
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_role("timer")).to_contain_text("left")
    page.locator(".cm-content").first.fill("X:1\nK:G\nGABc|")
    console.run("shell", "-c", NEARLY_UP.format(480))
    expect(page.get_by_text("The time is nearly up.")).to_be_visible()
    console.run("shell", "-c", NEARLY_UP.format(600))
    expect(page.get_by_text("submitted as it stood")).to_be_visible()
    page.get_by_label("2 Probably not").check()
    page.get_by_label("Yes").check()
    page.get_by_role("button", name="Show my score").click()
    expect(page.locator("#result")).to_contain_text("Reward 0")
    assert "GABc" in page.content()
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_role("heading", level=1)).to_have_attribute("title", "gK-1")
