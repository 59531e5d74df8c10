import re

import pytest
from playwright.sync_api import expect

from tests.support.console import Console

BRIEF = "Accents come off Latin letters"


@pytest.mark.full
def test_pausing_takes_the_task_off_the_page_and_loses_nothing(bench, page):
    bench.run("kept=screen-$((6 * 7)); echo $kept")
    bench.open("inkwell/slugs.py")
    page.keyboard.type("unsaved_words")
    expect(page.get_by_role("timer")).not_to_have_text("0:00")
    seen = [BRIEF, "screen-42", "unsaved_words", "slugs.py", "README.md"]
    assert all(text in page.content() for text in seen)

    bench.button("Pause").click()
    expect(page.get_by_role("heading", name="Paused")).to_be_visible()
    assert not any(text in page.content() for text in seen)
    stopped_at = page.get_by_role("timer").inner_text()
    page.wait_for_timeout(1200)
    page.reload()
    expect(bench.button("Resume")).to_be_enabled()
    expect(page.get_by_role("timer")).to_have_text(stopped_at)
    expect(bench.button("Submit")).to_be_disabled()
    assert not any(text in page.content() for text in seen)

    bench.button("Resume").click()
    bench.ready().run("test $kept = screen-42")
    expect(page.locator("#brief")).to_contain_text(BRIEF)
    expect(bench.editor).to_contain_text("unsaved_words")
    expect(page.get_by_role("timer")).not_to_have_text(stopped_at)


@pytest.mark.full
def test_a_restart_gives_a_new_shell_and_keeps_the_files(bench, page):
    bench.run("PS1='old> '; clear; touch kept.txt")
    page.get_by_label("More").click()
    bench.button("Restart sandbox").click()
    with page.expect_response("**/restart/"):
        bench.answer("Restart")
    expect(bench.screen).to_contain_text(re.compile(r"[#$]\s*$"))
    bench.ready().run("test -e kept.txt -a \"$PS1\" != 'old> '")


def test_the_workbench_fits_the_screen_and_the_terminal_follows_the_theme(bench, page):
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [
        1280,
        720,
    ]
    for part in (bench.button("Submit"), page.get_by_role("timer"), bench.screen, page.get_by_label("Notes")):
        expect(part).to_be_in_viewport(ratio=1)
    light = bench.screen.evaluate("rows => getComputedStyle(rows).color")
    bench.button("Switch between light and dark").click()
    dark = page.evaluate("getComputedStyle(document.body).color")
    assert dark != light
    expect(bench.screen).to_have_css("color", dark)


@pytest.fixture
def strict_site(site):
    """The same installation, served with limits that a test can reach."""
    site.stop()
    strict = Console(site.home, MIMO_IDLE_MINUTES="0.25", MIMO_SANDBOX_DISK_MB="20")
    strict.port, strict.url = site.port, site.url
    yield strict.serve()
    strict.stop()
    site.serve()


@pytest.mark.full
def test_a_full_disk_and_idleness_are_warned_of_before_the_sandbox_stops(strict_site, start, page):
    bench = start()
    bench.run("head -c 17M /dev/zero > large.bin")
    bench.button("I'm still here").click()
    expect(page.locator("#idle")).to_be_hidden()
    expect(page.locator("#disk")).to_contain_text("of its 20 MiB")
    expect(page.get_by_role("heading", name="The sandbox is stopped")).to_be_visible()
    assert BRIEF not in page.content()
    bench.button("Resume").click()
    bench.ready().run("rm large.bin")


@pytest.mark.full
def test_signing_in_again_in_another_tab_loses_no_edit(site, sign_in, start, page):
    sign_in()
    bench = start()
    bench.open("README.md")
    page.keyboard.type("kept ")
    other = page.context.new_page()
    other.goto(f"{site.url}/episodes/")
    name = other.locator(".top-bar > a").last.inner_text()
    other.get_by_role("link", name=name).click()
    other.get_by_role("button", name="Sign out").click()
    expect(page.locator("#signed-out")).to_be_visible()

    other.goto(site.link(name))
    expect(page.locator("#connection")).to_have_text("Connected")
    bench.save()
    bench.ready().run("grep '^kept # Inkwell' README.md")
