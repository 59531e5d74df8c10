import re

import pytest
from playwright.sync_api import expect

from apps.tasks import samples
from tests.browser.workbench import Workbench
from tests.support.needs import ROOT, missing

TASK = "sample-music-waltz"
# The title's last sign is one code point to the server, and two units to the editor.
PIECE = re.sub("T:.*", "T:最后一支舞 𝄞", samples.reference_answer(TASK))
RIGHT, SHORT = "| e4 dc | d2 ef", '| "^𝄞"e4 dc | d ef'


@pytest.fixture
def studio(console, page, tmp_path):
    """An open episode, on a server that has no container engine."""
    if not (ROOT / "static" / "dist" / "music.js").exists():
        missing("The browser's scripts are not built; run `npm ci && npm run build`")
    console.environment["DOCKER_HOST"] = f"unix://{console.home}/no-engine.sock"
    samples.write_dataset(tmp_path / "dataset")
    console.run("import_tasks", tmp_path / "dataset" / "music.parquet")
    page.goto(console.serve().link("composer"))
    page.goto(f"{console.url}/tasks/{TASK}/")
    page.get_by_role("button", name="Start").click()
    return Workbench(page)


def test_a_piece_is_composed_mended_played_and_submitted_and_nothing_is_lost(studio, page):
    editor, keys = studio.editor, page.keyboard
    saved, factors, wrong = (page.locator(each) for each in ("#answer-state", "#factors", ".wrong-bar"))
    key_line = page.locator("#checklist [data-field=key]")
    expect(key_line).to_contain_text("A minor")

    editor.click()
    keys.type("% an idea")
    studio.button("Insert skeleton").click()
    studio.answer("Replace")
    expect(editor).to_contain_text("[V:2] z6 | z6")
    expect(factors).to_contain_text("Gate fails")
    assert page.evaluate("getSelection().toString()") == "z6"
    studio.button("Submit").click()
    expect(studio.dialog).to_contain_text("reward of 0")
    studio.answer("Cancel")
    expect(studio.dialog).to_be_hidden()
    editor.focus()  # which may or may not keep the selection
    keys.press("Control+Home")
    for bar in ("A6", "B6"):
        keys.press("F2")
        keys.insert_text(bar)
    expect(editor).to_contain_text("[V:1] A6 | B6 | z6")
    for _ in range(3):
        keys.press("Control+z")
    expect(editor).to_have_text("% an idea")

    keys.press("Control+a")
    keys.insert_text(PIECE.replace(RIGHT, SHORT))
    expect(page.locator("#grid [data-fit=short]")).to_have_count(1)
    expect(key_line).to_have_attribute("data-state", "met")
    page.locator("#findings button", has_text="bar 7").first.click()
    expect(page.locator("#caret")).to_have_text("V:1 Piano · bar 7 · beat 1")
    expect(page.locator("#caret-message")).to_contain_text("Bar 7 is too short")
    assert "".join(wrong.all_inner_texts()).strip(" |") == "d ef ed"
    keys.press("ArrowRight")
    keys.type("2")
    expect(wrong).to_have_count(0)
    expect(factors).to_contain_text("Gate passes")

    # The reply about a wrong bar arrives after the one about its mending.
    held = []
    page.route("**/reading/", lambda route: held.append(route), times=1)
    with page.expect_request("**/reading/"):
        keys.type("2")
    with page.expect_response("**/reading/"):
        keys.press("Backspace")
    with page.expect_request_finished(lambda request: request == held[0].request):
        held[0].continue_()

    keys.press("Control+Enter")
    expect(page.locator("#piece .sounding").first).to_be_visible()
    assert wrong.count() == 0
    expect(page.locator("#piece .picked")).to_have_count(1)
    keys.press("Control+.")
    expect(studio.button("Play")).to_be_visible()
    page.locator("#piece .abcjs-notehead").first.click(force=True)
    expect(page.locator("#caret")).to_contain_text(re.compile("Piano · bar [14] "))
    keys.press("F1")
    expect(page.locator("#reference")).to_be_visible()
    expect(editor).to_be_focused()
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")

    # This tab cannot save, and another does meanwhile.
    expect(saved).to_have_text("Saved")
    page.route("**/piece/**", lambda route: route.abort())
    keys.press("Control+End")
    keys.type("% mine")
    other = page.context.new_page()
    expect(saved).to_have_text("Not saved")
    other.goto(page.url)
    expect(other.locator(".cm-content")).to_contain_text("X:1")
    other.locator(".cm-line").first.click()
    other.keyboard.press("Control+a")
    other.keyboard.type("% theirs")
    expect(other.locator("#answer-state")).to_have_text("Saved")
    other.close()
    page.reload()
    page.unroute("**/piece/**")
    studio.button("Keep mine").click()
    expect(saved).to_have_text("Saved")
    expect(factors).to_contain_text("Gate passes")

    page.get_by_role("checkbox", name="Live checks").uncheck()
    expect(page.locator("#findings")).to_contain_text("Live checks are off")
    expect(key_line).to_have_attribute("data-state", "open")
    studio.button("Pause").click()
    expect(key_line).to_have_count(0)
    assert "最后一支舞" not in page.content()
    studio.button("Resume").click()

    editor.click()
    keys.press("Control+End")
    keys.type(" to the last key")
    studio.button("Submit").click()
    studio.answer("Submit")
    expect(page.locator("#result")).to_contain_text("Awaiting a verdict")
    expect(page.locator("header.heading")).to_contain_text("With live checks")
    expect(page.locator(".piece-source")).to_contain_text("% mine to the last key")
