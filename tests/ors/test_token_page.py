import pytest
from playwright.sync_api import expect


@pytest.mark.full
def test_a_reload_neither_shows_a_new_token_again_nor_makes_another(console, page):
    link = console.link("ada")
    console.serve()
    page.goto(link)
    page.goto(f"{console.url}/account/tokens/")
    page.get_by_label("Model's name").fill("small")
    with page.expect_navigation():
        page.get_by_role("button", name="Create a token").click()
    expect(page.get_by_role("button", name="Copy")).to_be_visible()
    page.wait_for_load_state()
    page.reload()
    assert [page.get_by_role("button", name=name).count() for name in ("Copy", "Revoke")] == [0, 1]
