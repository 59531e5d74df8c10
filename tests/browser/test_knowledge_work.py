import io
import tomllib

import docx
from playwright.sync_api import expect

from tests.browser.desk import Desk
from tests.browser.overhearing import holding, overhear, overhear_page
from tests.support.needs import ROOT

TASK = "sample-general-vendor-hold"
ITEMS = tomllib.loads((ROOT / "data" / "samples" / TASK / "rubric.toml").read_text())["items"]
# Short, and free of quotes, so that no escaping hides one.
SECRETS = {
    item[key][:40]
    for item in ITEMS
    for key in ("id", "fn", "question", "pass_anchor", "description")
    if key in item
}


def memo(text):
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph(text)
    document.save(saved)
    return {"name": "payment-hold.docx", "mimeType": "application/octet-stream", "buffer": saved.getvalue()}


def test_a_task_is_solved_in_the_browser_and_its_rubric_is_hidden_until_revealed(
    sign_in, start, page, site_judge
):
    site_judge.passes_when(
        lambda prompt: prompt.item_id != "response_others" and "18,170.25" in prompt.evidence
    )
    sign_in("lead")
    heard = overhear(page)
    desk = start(TASK, Desk)
    overhear_page(page, heard)
    desk.entry("PR-2025-42.xlsx").click()
    desk.tab("By vendor").click()
    held = page.locator("#document").get_by_role("row").filter(has_text="23,880.50")
    expect(held).to_contain_text("Brightwater Cold Storage")
    expect(desk.editor).to_be_in_viewport()

    desk.choose("list_bank_changes")
    desk.fill(vendor_id="V-1002")
    page.keyboard.press("Enter")
    expect(desk.column(1)).to_have_text(["BC-2218"])
    desk.choose("place_hold")
    desk.fill(vendor_id="V-1002", reason_code="BANK_UNVERIFIED", reference="BC-2218")
    desk.call(2)
    desk.button("Repeat for real").dblclick()
    expect(desk.result).to_contain_text("saved: true")
    hold = desk.result.get_by_text("H-3").filter(visible=True).inner_text()
    desk.type("Brightwater Cold Storage is on hold. 23,880.50 is held back, which leaves 18,170.25.")

    desk.run("test ! -e /work/system -a ! -e /work/tools")
    everywhere = "/ -path /proc -prune -o -path /sys -prune -o"
    desk.run(f"test -n \"$(find {everywhere} -name 'PR-2025-42.xlsx' -print 2>/dev/null)\"")
    desk.run(
        f"test -z \"$(find {everywhere} \\( -name 'state.db*' -o -name payables.py \\) -print 2>/dev/null)\""
    )
    desk.run("! ls -d /proc/*/root/work/system /proc/*/root/work/tools 2>/dev/null | grep .")

    desk.go_to("Documents")
    page.locator("#upload-picker").set_input_files(memo(f"V-1002, BC-2218, {hold}: 23,880.50"))
    expect(desk.entry("payment-hold.docx")).to_be_visible()
    desk.run('test -e memos/payment-hold.docx || mv "$(find . -name payment-hold.docx)" memos/')
    desk.submit()
    desk.expect_result("Reward 0.9")
    expect(page.locator("#timeline")).to_contain_text("place_hold")
    assert {secret: found for secret in SECRETS if (found := holding(heard, secret))} == {}
    assert any("/systems/" in address for address in holding(heard, "BANK_UNVERIFIED"))

    desk.button("Reveal the rubric").click()
    items = page.locator(".rubric-item")
    expect(items).to_have_count(len(ITEMS))
    for item in ITEMS:
        result = items.filter(has=page.get_by_text(item["id"], exact=True)).locator(".result")
        expect(result).to_have_text("Fail" if item["id"] == "response_others" else "Pass")
    overhear_page(page, heard)
    page.unroute_all(behavior="wait")
    assert all(
        holding(heard, item[key][:40]) for item in ITEMS for key in ("id", "pass_anchor") if key in item
    )
