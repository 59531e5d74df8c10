import pytest
from playwright.sync_api import expect

FILES = {
    "crlf.txt": b"one\r\ntwo\r\n",
    "mixed.txt": b"one\r\ntwo\nthree\rfour",
    "marked.txt": b"\xef\xbb\xbfone\n\xe4\xb8\xad\xe6\x96\x87\n",
}


def upload(bench, name, content):
    with bench.page.expect_file_chooser() as chooser:
        bench.button("Upload").click()
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def type_at_end(bench, text):
    bench.editor.focus()
    bench.page.keyboard.press("Control+End")
    bench.page.keyboard.type(text)


@pytest.mark.full
def test_saving_keeps_line_ends_the_byte_order_mark_and_the_mode(bench, page):
    for name, content in FILES.items():
        upload(bench, name, content)
        expect(bench.entry(name)).to_be_visible()
    bench.run("chmod 751 crlf.txt")
    for name, content in FILES.items():
        bench.entry(name).click()
        expect(page.locator("#file-path")).to_have_text(name)
        expect(bench.button("Save")).to_be_disabled()
        type_at_end(bench, "typed\n")
        bench.paste("pasted\r\nend")
        bench.save()
        end = b"\r\n" if name == "crlf.txt" else b"\n"
        assert bench.download() == content + end.join([b"typed", b"pasted", b"end"])
    bench.run("test $(stat -c %a crlf.txt) = 751")


@pytest.mark.full
def test_the_tree_the_diff_and_an_unmodified_file_follow_the_terminal(bench, page):
    bench.entry("inkwell").click()
    bench.entry("slugs.py").click()
    expect(page.locator(".code-keyword").first).to_have_text("import")
    bench.run("echo '# <b>from the shell</b>' >> inkwell/slugs.py; touch inkwell/新.py; rm README.md")
    expect(bench.editor).to_contain_text("# <b>from the shell</b>")
    expect(bench.entry("新.py")).to_have_attribute("data-change", "added")
    expect(bench.entry("README.md")).to_have_count(0)
    expect(bench.button("Save")).to_be_disabled()

    bench.tab("Changes").click()
    expect(page.locator("#changes [data-path='inkwell/slugs.py']")).to_contain_text(
        "+# <b>from the shell</b>"
    )
    expect(page.locator("#changes [data-path='README.md']")).to_contain_text("-# Inkwell")
    bench.button("Revert README.md").click()
    bench.answer("Revert")
    expect(bench.entry("README.md")).to_be_visible()
    expect(page.locator("#changes .diff-file")).to_have_count(2)


@pytest.mark.full
def test_a_modified_file_that_changes_in_the_terminal_is_a_conflict_with_a_choice(bench, page):
    conflict = page.locator("#conflict")
    bench.open("README.md")
    type_at_end(bench, "mine")
    bench.run("echo theirs > README.md")
    expect(conflict).to_contain_text("changed in the sandbox")
    bench.button("Save").click()
    expect(page.locator("#toast")).to_contain_text("README.md was not saved")
    assert bench.download() == b"theirs\n"

    bench.button("Load the sandbox's").click()
    expect(bench.editor).to_have_text("theirs")
    page.keyboard.press("Control+z")
    expect(bench.editor).to_contain_text("mine")

    bench.run("echo again > README.md")
    bench.button("Overwrite with mine").click()
    expect(conflict).to_be_hidden()
    assert bench.download().endswith(b"mine")

    bench.run("rm README.md")
    bench.button("Save it again").click()
    expect(conflict).to_be_hidden()
    assert bench.download().endswith(b"mine")


def test_a_draft_survives_a_reload_and_is_offered_before_submitting(bench, page):
    bench.button("New file").click()
    page.keyboard.type("docs/plan.txt\n")
    expect(bench.entry("plan.txt")).to_be_visible()
    type_at_end(bench, "never saved by hand")
    bench.reload()
    expect(bench.editor).to_have_text("never saved by hand")
    bench.run("test ! -s docs/plan.txt")

    bench.button("Submit").click()
    expect(bench.dialog.get_by_role("listitem")).to_have_text(["docs/plan.txt"])
    bench.answer("Save and submit")
    bench.expect_result("Reward 0")
    expect(page.locator("#changes")).to_contain_text("+never saved by hand")


@pytest.mark.full
def test_a_draft_of_a_file_that_changed_meanwhile_is_not_saved_over_it(bench, page):
    bench.open("README.md")
    type_at_end(bench, "mine")
    bench.run("echo theirs > README.md")
    bench.reload()
    expect(page.locator("#conflict")).to_be_visible()
    expect(bench.editor).to_contain_text("mine")
    bench.button("Submit").click()
    bench.answer("Save and submit")
    expect(page.locator("#toast")).to_contain_text("README.md was not saved")
    bench.run("grep -x theirs README.md")


@pytest.mark.full
def test_uploads_keep_their_bytes_and_ask_before_replacing(bench, page):
    content = bytes(range(256)) * 4096
    upload(bench, "数据 #1.bin", b"\0old")
    bench.entry("数据 #1.bin").click()
    expect(page.locator("#file-why")).to_be_visible()
    upload(bench, "数据 #1.bin", content)
    expect(bench.dialog).to_contain_text("Replace this file?")
    with page.expect_response("**/upload/"):
        bench.answer("Replace")
    assert bench.download() == content

    dropped = page.evaluate_handle(
        "() => { const it = new DataTransfer(); it.items.add(new File(['fell'], 'drop.txt')); return it }"
    )
    bench.entry("tests").dispatch_event("drop", {"dataTransfer": dropped})
    expect(bench.entry("drop.txt")).to_be_visible()
    bench.run("grep -x fell tests/drop.txt")


@pytest.mark.full
def test_files_are_found_opened_and_searched_from_the_keyboard(bench, page):
    bench.entry("inkwell").focus()
    page.keyboard.press("ArrowRight")
    expect(bench.entry("toc.py")).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#file-path")).to_have_text("inkwell/__init__.py")

    page.keyboard.press("Control+p")
    page.keyboard.type("blocks\n")
    expect(page.locator("#file-path")).to_have_text("inkwell/blocks.py")
    page.keyboard.press("Control+f")
    page.keyboard.type("def _until\n")
    expect(page.locator(".cm-searchMatch-selected")).to_have_text("def _until")
    bench.open("/etc/passwd")
    expect(bench.editor).to_contain_text("root:")


@pytest.mark.full
def test_a_file_keeps_its_place_when_another_is_opened_and_when_it_grows(bench, page):
    bench.run("seq -f 'line %g.' 2000 > long.txt")
    bench.open("long.txt")
    page.keyboard.press("Control+g")
    page.keyboard.type("1000\n")
    middle = bench.editor.get_by_text("line 1000.")
    expect(middle).to_be_in_viewport()
    bench.open("README.md")
    bench.tab("long.txt").click()
    expect(middle).to_be_in_viewport()
    bench.tab("Changes").click()
    bench.tab("long.txt").click()
    bench.run("sed -i 's/^line 1001/changed/; $a more' long.txt")
    expect(bench.editor.get_by_text("changed.")).to_be_in_viewport()
    expect(middle).to_be_in_viewport()
