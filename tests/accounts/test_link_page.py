import pytest
from playwright.sync_api import expect


def link_of(page, button):
    with page.expect_navigation():
        page.get_by_role("button", name=button).click()
    return page.get_by_label("Link", exact=True).input_value()


@pytest.mark.full
def test_a_reload_neither_makes_a_second_invitation_nor_ends_a_reset_link(console, page):
    console.link("bea")
    lead = console.link("ada", "lead")
    console.serve()
    page.goto(lead)
    page.get_by_role("banner").get_by_role("link", name="People").click()

    link_of(page, "Make an invitation link")
    page.reload()
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)

    page.get_by_role("link", name="Edit bea").click()
    reset = link_of(page, "Reset the password")
    page.reload()
    expect(page.get_by_role("heading", name="People")).to_be_visible()
    page.context.clear_cookies()
    page.goto(reset)
    expect(page.locator("[type=password]").first).to_be_visible()
