import hashlib
import re

import pytest
from playwright.sync_api import expect

from tests.browser.workbench import Workbench
from tests.support.needs import eventually


def shell_size(bench):
    bench.run("clear; echo size=$(stty size | tr ' ' x)")
    rows, columns = re.search(r"size=(\d+)x(\d+)", bench.screen.inner_text()).groups()
    return int(rows), int(columns)


def rows_on_screen(bench):
    return bench.screen.locator("> div").count()


@pytest.mark.full
def test_a_full_screen_program_and_variables_survive_a_reload_and_a_server_restart(site, bench, page):
    bench.run("kept=still-here")
    bench.enter("nano /tmp/poem")
    expect(bench.screen).to_contain_text("GNU nano")
    page.keyboard.type("first words")
    expect(bench.screen).to_contain_text("first words")

    bench.reload()
    expect(bench.screen).to_contain_text(re.compile("GNU nano.*first words", re.DOTALL))

    site.stop(kill=True)
    try:
        expect(page.locator("#connection")).to_have_text("Reconnecting…")
        expect(bench.terminal).to_contain_text("What you type now is not sent")
    finally:
        site.serve()
    expect(page.locator("#connection")).to_have_text("Connected")
    bench.ready()
    page.keyboard.type(", then more")
    expect(bench.screen).to_contain_text(re.compile("GNU nano.*first words, then more", re.DOTALL))
    page.keyboard.press("Control+s")
    expect(bench.screen).to_contain_text("Wrote 1 line")
    page.keyboard.press("Control+x")
    expect(bench.screen).not_to_contain_text("GNU nano")
    bench.run('echo "$kept: $(cat /tmp/poem)"')
    expect(bench.screen).to_contain_text("still-here: first words, then more")


@pytest.mark.full
def test_ctrl_c_ends_a_flood(bench, page):
    bench.enter("yes flood-$((1 + 1))")
    expect(bench.screen).to_contain_text("flood-2flood-2")
    page.wait_for_timeout(2000)  # long enough for the browser to fall behind
    page.keyboard.press("Control+c")
    bench.run("! pgrep -x yes")


def test_control_keys_reach_the_shell_and_f6_leaves_it(bench, page):
    bench.enter("echo run-$((++count))")
    expect(bench.screen).to_contain_text("run-1")
    page.keyboard.press("Control+p")
    page.keyboard.press("Enter")
    expect(bench.screen).to_contain_text("run-2")
    expect(bench.dialog).to_have_count(0)

    page.keyboard.type("echo sent-$((1 + 2)) unwanted?")
    page.get_by_text("Send key").click()
    bench.button("Ctrl+W").click()
    page.keyboard.type("wanted\n")
    expect(bench.screen).to_contain_text("sent-3 wanted")

    page.keyboard.press("F6")
    expect(bench.terminal.locator("textarea")).not_to_be_focused()
    page.keyboard.press("?")
    expect(bench.dialog).to_contain_text("Go to file")


@pytest.mark.full
def test_closing_the_page_with_ctrl_held_in_the_terminal_asks_first(bench, page):
    bench.run("true")
    page.keyboard.down("Control")
    with page.expect_event("dialog") as question:
        page.close(run_before_unload=True)
    assert question.value.type == "beforeunload"
    question.value.dismiss()


def test_chinese_from_an_input_method_arrives_once_and_without_its_pinyin(bench, page):
    bench.focus_terminal()
    page.keyboard.type("printf %s ")
    browser = page.context.new_cdp_session(page)
    for spelt in ("n", "ni", "ni'hao"):
        browser.send(
            "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Process", "windowsVirtualKeyCode": 229}
        )
        browser.send(
            "Input.imeSetComposition",
            {"text": spelt, "selectionStart": len(spelt), "selectionEnd": len(spelt)},
        )
    expect(bench.terminal.locator(".composition-view")).to_contain_text("ni'hao")
    browser.send("Input.insertText", {"text": "你好"})
    expect(bench.screen).to_contain_text("printf %s 你好")
    page.keyboard.press("Backspace")
    page.keyboard.type(" | od -An -tx1 | tr ' ' _; echo\n")
    expect(bench.screen.get_by_text("_e4_bd_a0", exact=True)).to_be_visible()


@pytest.mark.full
def test_a_paste_of_one_megabyte_arrives_whole(bench):
    text = "".join(f"{number:06} 第{'x' * 89}\n" for number in range(10_500))
    assert len(text.encode()) > 2**20
    bench.write("/tmp/pasted", text)
    bench.run("sha256sum /tmp/pasted")
    expect(bench.screen).to_contain_text(hashlib.sha256(text.encode()).hexdigest())


@pytest.mark.full
def test_ctrl_c_copies_a_selection(bench, page):
    bench.copy("")
    bench.run("clear; echo copied$((6 * 7))")
    word = bench.screen.get_by_text("copied42").bounding_box()
    page.mouse.dblclick(word["x"] + 10, word["y"] + 5)
    page.keyboard.press("Control+c")
    assert page.evaluate("navigator.clipboard.readText()") == "copied42"


@pytest.mark.full
def test_the_shell_has_the_size_of_its_pane_which_is_remembered(bench, page):
    rows, columns = shell_size(bench)
    assert rows == rows_on_screen(bench)
    page.get_by_role("separator", name="Resize the brief").press("Enter")
    divider = page.get_by_role("separator", name="Resize the editor").bounding_box()
    page.mouse.move(divider["x"] + 300, divider["y"])
    page.mouse.down()
    page.mouse.move(divider["x"] + 300, divider["y"] - 150)
    page.mouse.up()
    eventually(lambda: rows_on_screen(bench) > rows)
    larger = shell_size(bench)
    assert larger[0] == rows_on_screen(bench) and larger[1] > columns
    bench.reload()
    assert shell_size(bench) == larger


@pytest.mark.full
def test_an_old_query_is_not_answered_again_after_a_reload(bench, page):
    bench.run(r"printf '\033[6n'; read -rsd R answer; [[ $answer ]]")
    bench.reload()
    bench.run("true")  # an answer typed at the prompt would spoil this command


@pytest.mark.full
def test_each_terminal_tab_is_a_shell_of_its_own(bench, page):
    bench.run("place=first")
    bench.button("New terminal").click()
    expect(bench.tab("Terminal 2")).to_have_attribute("aria-selected", "true")
    bench.ready().run('test -z "$place" && place=second')
    bench.reload()
    bench.run("test $place = second")
    page.get_by_title("Close Terminal 2").click()
    expect(bench.tab("Terminal 2")).to_have_count(0)
    bench.run("test $place = first")
    expect(page.get_by_title("Close Terminal 1")).to_have_count(0)


@pytest.mark.full
def test_two_browser_tabs_share_the_shell_and_the_last_one_used_sets_its_size(bench, page):
    other = page.context.new_page()
    other.set_viewport_size({"width": 1500, "height": 1000})
    other.goto(page.url)
    second = Workbench(other).ready()
    large = shell_size(second)
    expect(bench.screen).to_contain_text(f"size={large[0]}x{large[1]}")
    assert rows_on_screen(bench) == large[0]
    small = shell_size(bench)
    assert small < large
    expect(second.screen.locator("> div")).to_have_count(small[0])
