import json

import pytest
from playwright.sync_api import expect

from tests.browser.odd_systems import MARKUP

BIG = 2**63 - 1


@pytest.mark.full
def test_forms_send_exactly_what_is_typed_and_results_stay_text(desk, page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    desk.go_to("Systems")
    page.get_by_label("Search the tools").fill("zanzibar")
    expect(page.locator("#tools button")).to_have_text(["get_echo"])
    page.keyboard.press("Enter")
    expect(desk.form.locator(".docstring")).to_contain_text("Zanzibar")
    expect(desk.form).to_contain_text(MARKUP)
    expect(desk.field("text")).to_have_accessible_description("Any words, however many.")
    expect(desk.field("count")).to_have_accessible_description("整数。")
    desk.call(1)
    expect(desk.result).to_contain_text("The result is empty")

    desk.fill(text="007", count="1,200", ratio="．５", numbers="1\n\n2", options='{"a": null}', either="x7")
    desk.field("flag").select_option("false")
    desk.field("colour").select_option("绿")
    desk.call_button.click()
    expect(page.locator("#call-problem")).to_contain_text("count: Type a whole number")
    desk.fill(count=str(BIG))
    desk.choose("list_odd")
    desk.reload()
    desk.choose("get_echo")
    desk.call(2)
    desk.result.get_by_role("button", name="Copy").click()
    sent = {"text": "007", "count": BIG, "ratio": 0.5, "flag": False, "colour": "绿", "numbers": [1, 2]}
    sent |= {"options": {"a": None}, "either": "x7"}
    assert json.loads(desk.clipboard()) == {name: repr(value) for name, value in sent.items()}

    desk.form.get_by_role("button", name="JSON").click()
    assert json.loads(desk.field("Arguments as JSON").input_value()) == sent
    desk.field("Arguments as JSON").fill('{"text": null}')
    desk.form.get_by_role("button", name="Form").click()
    expect(page.locator("#call-problem")).to_contain_text("cannot hold")
    desk.call(3)
    expect(desk.result).to_contain_text("The call failed")
    desk.history.nth(1).click()
    desk.expect_call(2)
    desk.button("Edit").click()
    expect(desk.field("count")).to_have_value(str(BIG))
    desk.button("Repeat").click()
    desk.expect_call(4)
    expect(desk.result.locator(".json-tree")).to_contain_text(f"count: {BIG}")

    desk.choose("list_odd")
    desk.call(5)
    expect(desk.result.locator(".facts")).to_have_text("has_more true")
    expect(desk.column(2)).to_have_text([MARKUP, "=1|2", ""])
    desk.button("id").click()
    expect(desk.column(1)).to_have_text(["9", "10", str(BIG)])
    page.get_by_label("Filter the result").fill("=1")
    desk.button("Copy").click()
    assert desk.clipboard() == "| id | name |\n| --- | --- |\n| 10 | =1\\|2 |\n"
    with page.expect_download() as download:
        desk.result.get_by_role("link", name="CSV").click()
    assert f"{BIG},{MARKUP}" in download.value.path().read_text()
    page.get_by_label("Filter the result").fill("onerror")
    desk.button("Tree").click()
    expect(desk.result.locator(".json-tree div")).to_have_text([f"name: {MARKUP}"])
    expect(page.locator("#systems img")).to_have_count(0)

    desk.choose("list_many")
    desk.call(6)
    expect(page.locator("#cut")).to_contain_text("of 1,000 items")
    expect(desk.history.first).to_contain_text("cut")
    expect(desk.result.get_by_role("columnheader")).to_have_text(["number", "text"])

    desk.choose("list_entries")
    desk.fill(limit="2")
    desk.call(7)
    desk.button("Next page").click()
    expect(desk.column(2)).to_have_text(["rent"])
    expect(desk.button("Next page")).to_have_count(0)


@pytest.mark.full
def test_a_write_is_made_once_and_calls_from_the_shell_appear_live(desk, page):
    desk.choose("post_entry")
    expect(page.locator("#dry-run")).to_contain_text("dry_run is true by default")
    desk.fill(account="fees", amount="5")
    desk.call(1)
    expect(desk.result).to_contain_text("This was a dry run")
    desk.button("Set dry_run to false").click()
    expect(desk.call_button).to_have_text("Call for real")

    # The second click of a slow double click comes after the first call has returned.
    desk.call(2)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(desk.dialog).to_have_count(0)
    desk.fill(amount="6")
    desk.call_button.dblclick()
    desk.expect_call(3)
    desk.fill(amount="5")
    desk.call_button.click()
    expect(desk.dialog).to_contain_text("Call 2 had the same arguments")
    desk.answer("Cancel")

    # The call arrives, but its answer is lost with the socket.
    lost = []

    def lose_first_answer(socket):
        def relay(frame):
            if json.loads(frame)["type"] == "called" and not lost:
                lost.append(frame)
                socket.close()
            else:
                socket.send(frame)

        socket.connect_to_server().on_message(relay)

    page.route_web_socket("**/systems/", lose_first_answer)
    desk.reload()
    desk.fill(amount="7")
    desk.call(4)
    assert lost

    desk.run("""mcp_call ledger list_entries '{"account": "fees"}' > /dev/null""")
    desk.go_to("Systems")
    expect(desk.history).to_have_count(5)
    expect(desk.history.first).to_contain_text("shell")
    desk.history.first.click()
    expect(desk.column(3)).to_have_text(["5.0", "6.0", "7.0"])

    desk.button("Pause").click()
    expect(desk.button("Resume")).to_be_visible()
    assert "post_entry" not in page.content()
    desk.button("Resume").click()
    expect(desk.field("amount")).to_have_value("7")
    expect(desk.history).to_have_count(5)
