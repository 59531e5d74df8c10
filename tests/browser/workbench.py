"""What a solver does in the workbench, through the page alone."""

import itertools
import re

from playwright.sync_api import expect

from tests.support.needs import ROOT

CODE = "sample-code-slugify"
TERMINAL = "sample-terminal-access-log"
MARKED = "format-code-task-900001"
FAULTY = "candidate-9001-software-tools"
MARKER = "zqhiddenmarkerqz"

_commands = itertools.count()


def solution(task):
    return (ROOT / "data" / "samples" / task / "solution.sh").read_text()


class Workbench:
    def __init__(self, page):
        self.page = page
        self.terminal = page.locator(".terminal-tab.selected")
        self.screen = self.terminal.locator(".xterm-rows")
        self.editor = page.locator(".cm-content")
        self.dialog = page.get_by_role("dialog")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def tab(self, name):
        return self.page.get_by_role("tab", name=name)

    def entry(self, name):
        return self.page.get_by_role("treeitem", name=name, exact=True)

    def answer(self, choice):
        self.dialog.get_by_role("button", name=choice, exact=True).click()

    def ready(self):
        expect(self.terminal).to_have_attribute("data-state", "live")
        expect(self.screen).to_contain_text(re.compile(r"\S"))
        return self

    def reload(self):
        self.page.reload()
        self.ready()

    def focus_terminal(self):
        self.terminal.locator("textarea").focus()

    def enter(self, line):
        self.focus_terminal()
        self.page.keyboard.insert_text(line)
        self.page.keyboard.press("Enter")

    def run(self, command):
        """Wait for the command to succeed. The echo of what was typed cannot pass for the mark."""
        number = next(_commands)
        self.enter(f"{command}; echo ended-{number}-$?.")
        expect(self.screen).to_contain_text(re.compile(rf"ended-{number}-\d+\."))
        expect(self.screen).to_contain_text(f"ended-{number}-0.", timeout=1)

    def copy(self, text):
        self.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)

    def paste(self, text):
        self.copy(text)
        self.page.keyboard.press("Control+v")

    def write(self, path, text):
        """Paste text into a file, in the terminal."""
        number = next(_commands)
        self.enter(f"echo paste-$(({number})).; cat > {path}; echo pasted-$(({number})).")
        expect(self.screen).to_contain_text(f"paste-{number}.")
        self.paste(text)
        self.page.keyboard.press("Control+d")
        expect(self.screen).to_contain_text(f"pasted-{number}.")

    def open(self, path):
        self.button("Go to file").click()
        self.page.get_by_role("combobox").fill(path)
        self.page.keyboard.press("Enter")
        expect(self.page.locator("#file-path")).to_have_text(path)

    def save(self):
        expect(self.button("Save")).to_be_enabled()
        self.page.keyboard.press("Control+s")
        expect(self.button("Save")).to_be_disabled()

    def download(self):
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name="Download", exact=True).click()
        return download.value.path().read_bytes()

    def submit(self):
        self.button("Submit").click()
        self.answer("Submit")

    def expect_result(self, headline):
        expect(self.page.locator("#result h2")).to_have_text(headline)
