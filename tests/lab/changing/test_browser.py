import pytest
from playwright.sync_api import expect

from tests.grading.rubrics import llm, rule
from tests.support.folders import ID, write_general_dataset


@pytest.mark.full
def test_edits_outlive_leaving_the_page_and_a_refusal(console, page, tmp_path):
    items = [llm("total", question="答复是否给出了对账后的总额，并说明差异的来源？" * 4), rule("posted")]
    code = "def posted(workspace):\n    return {'score': 1}\n"
    console.run(
        "import_tasks", write_general_dataset(tmp_path / "set", "image", items=items, check_code=code)
    )
    page.goto(console.serve().link("lead", "lead"))
    page.goto(f"{console.url}/lab/tasks/{ID}/edit/?item=total")
    page.get_by_role("button", name="Open in the lab").click()
    anchor, editor = page.locator("[name=item0-pass_anchor]"), page.locator(".cm-content")
    expect(anchor).to_be_focused()
    anchor.fill("total is 一百元.")
    editor.press("Control+End")
    page.keyboard.type("return\n\n")
    page.reload()
    expect(page.get_by_text("Your unsaved edits are back.")).to_be_visible()
    expect(anchor).to_have_value("total is 一百元.")
    editor.press("Control+s")
    expect(page.get_by_text("Line 3: 'return' outside function.")).to_be_visible()
    expect(editor).to_be_focused()
    page.keyboard.press("End")
    page.keyboard.type("ed = 1")
    page.get_by_role("button", name="Save as a draft").click()
    expect(page.locator(".difference ins").first).to_contain_text("一百元")
    expect(page.get_by_role("region", name="Check code")).to_contain_text("returned = 1")
    page.wait_for_load_state()
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('lab-edits'))") == []
