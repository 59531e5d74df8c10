"""What a solver does in the knowledge-work workbench, through the page alone."""

from playwright.sync_api import expect

from tests.browser.workbench import Workbench


class Desk(Workbench):
    def __init__(self, page):
        super().__init__(page)
        self.form = page.get_by_role("region", name="Tool", exact=True)
        self.result = page.get_by_role("region", name="Result")
        self.history = page.locator("#history").get_by_role("button")
        self.call_button = page.locator("#call")
        self.state = page.locator("#answer-state")

    def ready(self):
        expect(self.terminal).to_have_attribute("data-state", "live")
        expect(self.editor).to_be_attached()
        return self

    def go_to(self, name):
        self.page.get_by_role("tablist", name="Sources").get_by_role("tab", name=name).click()

    def focus_terminal(self):
        self.go_to("Terminal")
        # xterm.js ignores inserted text while it takes a key to be down, such as the Alt that left it.
        self.page.keyboard.press("Shift")

    def choose(self, tool):
        self.go_to("Systems")
        self.page.get_by_label("Search the tools").fill(tool)
        self.page.locator("#tools").get_by_role("button", name=tool).first.click()

    def field(self, name):
        return self.form.get_by_label(name, exact=True)

    def fill(self, **values):
        for name, value in values.items():
            self.field(name).fill(value)

    def call(self, number):
        self.call_button.click()
        self.expect_call(number)

    def expect_call(self, number):
        expect(self.result.get_by_role("heading")).to_contain_text(f"Call {number} ")

    def column(self, place):
        return self.result.locator(f"tbody td:nth-child({place})")

    def type(self, text):
        self.editor.focus()
        self.page.keyboard.press("Control+End")
        self.page.keyboard.insert_text(text)

    def expect_saved(self, text):
        """The state says so, and the sandbox agrees."""
        expect(self.state).to_have_text("Saved")
        assert self.page.request.get(f"{self.page.url}download/?path=answer.md").text() == text

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")
