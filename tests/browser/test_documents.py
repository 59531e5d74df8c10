import pytest
from playwright.sync_api import expect

from tests.previews import documents

TASK = "sample-general-outage-credit"
HIGHLIGHTED = "() => [...CSS.highlights.get('document-match')].map(String).join('|')"
DROP = """folder => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["dropped words"], "拖放.txt"));
    folder.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


@pytest.fixture
def workbench(site, page, sign_in):
    sign_in()
    page.goto(f"{site.url}/tasks/{TASK}/")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("treeitem", disabled=False).first).to_be_visible()
    token = next(each["value"] for each in page.context.cookies() if each["name"] == "mimo_csrf")

    def post(route, **options):
        reply = page.request.post(address + route, headers={"X-CSRFToken": token}, **options)
        assert reply.ok, reply.text()

    def put(path, content):
        file = {"name": "file", "mimeType": "application/octet-stream", "buffer": content}
        post("upload/", multipart={"path": path, "overwrite": "1", "file": file})

    address = page.url
    yield put
    page.goto("about:blank")
    post("give-up/")


@pytest.mark.full
def test_documents_are_read_searched_and_uploaded_and_stay_inert(page, workbench):
    files = {
        "资料/应收账款.xlsx": documents.workbook(),
        "资料/contract.pdf": documents.contract(),
        "policy.html": documents.HOSTILE_HTML.encode(),
        "plan.svg": documents.HOSTILE_SVG.encode(),
        "old.doc": b"binary",
    }
    for path, content in files.items():
        workbench(path, content)
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    pane, preview = page.locator("#documents"), page.locator("#document")
    bar, query = pane.get_by_label("Formula bar"), pane.get_by_role("searchbox")

    def entry(name):
        return pane.get_by_role("treeitem", name=name, exact=True)

    def refresh():
        pane.get_by_role("button", name="Refresh documents").click()

    refresh()
    entry("应收账款.xlsx").press("Enter")
    expect(page.locator("#cell-A4")).to_have_text("<b>Acme</b>")
    expect(page.locator("#cell-D5")).to_have_text("=SUM(D3:D4)")
    expect(pane.get_by_role("tab", name="Old")).to_contain_text("hidden")
    page.locator("#cell-C3").click()
    page.keyboard.press("ArrowDown")
    expect(bar).to_contain_text("Disputed since June")
    page.keyboard.press("ArrowDown")
    expect(bar).to_contain_text("=SUM(C3:C4) = 1234517.891")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.keyboard.press("Control+c")
    assert page.evaluate("navigator.clipboard.readText()") == "$1,234,517.89"
    pane.get_by_label("Formulas").check()
    expect(page.locator("#cell-C5")).to_have_text("=SUM(C3:C4)")

    query.fill("inv-0401")
    pane.get_by_role("button", name="明细!A401").click()
    expect(page.locator("#cell-A401")).to_be_in_viewport()
    preview.get_by_role("group", name="Cells").press("ArrowUp")
    expect(bar).to_contain_text("INV-0400")
    expect(page.locator("#cell-A400")).to_be_in_viewport()
    pane.get_by_text("not fully searched").click()
    expect(pane.get_by_role("button", name="old.doc")).to_contain_text("old format")

    query.fill("违约金另计")
    query.press("Enter")
    expect(preview.get_by_role("group", name="Page 8").get_by_text("金另计")).to_be_in_viewport()
    assert page.evaluate(HIGHLIGHTED) == "违约\n金另计"
    assert not any(address.endswith("part=page-0") for address in requested)
    query.fill("")

    entry("policy.html").click()
    preview.get_by_text("Travel policy").click()
    preview.get_by_text("Rates").click()
    entry("plan.svg").click()
    expect(preview.get_by_role("img")).to_have_js_property("naturalWidth", 90)
    assert page.evaluate("window.ran") is None
    assert not any("/loaded" in address for address in requested)

    entry("old.doc").click()
    expect(preview).to_contain_text("Word's old format")
    with page.expect_download() as download:
        preview.get_by_role("link", name="Download").click()
    assert download.value.path().read_bytes() == b"binary"

    entry("资料").evaluate(DROP)
    entry("拖放.txt").click()
    expect(preview).to_contain_text("dropped words")
    workbench("资料/拖放.txt", b"changed words")
    refresh()
    expect(preview).to_contain_text("changed words")

    page.get_by_role("button", name="Pause", exact=True).click()
    expect(pane).not_to_contain_text("拖放")
    page.get_by_role("button", name="Resume").last.click()
    expect(preview).to_contain_text("changed words")


@pytest.mark.full
def test_a_listing_that_meets_a_frozen_sandbox_is_asked_for_again(page, workbench):
    frozen = {"error": "The sandbox is not running.", "code": "not_active"}
    page.route("**/documents/", lambda route: route.fulfill(status=409, json=frozen), times=1)
    workbench("late.txt", b"words")
    page.get_by_role("button", name="Refresh documents").dispatch_event("click")
    expect(page.get_by_role("treeitem", name="late.txt")).to_be_visible()
    expect(page.locator("#document-tree")).not_to_contain_text(frozen["error"])
