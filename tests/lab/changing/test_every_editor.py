"""Each editor, used in Chromium: what is typed is what the draft holds."""

import pytest
from playwright.sync_api import expect

from tests.grading.rubrics import llm, rule
from tests.support import folders, rows, toys
from tests.support.answers import BRIEF
from tests.support.console import Console

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("editors")
    console = Console(folder / "home").migrated()
    files = {"test.sh": "echo 0 > /logs/verifier/reward.txt\n", "old.txt": "old\n"}
    tasks = [toys.code_row(), rows.terminal_row("toy-terminal", files=files), rows.music_row("tune", BRIEF)]
    items = [llm("total", question="答复是否给出了对账后的总额？"), llm("tone"), rule("check_posted")]
    console.run(
        "import_tasks",
        rows.write_dataset(folder / "rows", tasks),
        folders.write_general_dataset(folder / "general", "image", items=items),
    )
    yield console.serve()
    console.stop()


@pytest.fixture
def edit(served, page):
    page.goto(served.link("lead", "lead"))

    def edit(task):
        page.goto(f"{served.url}/lab/tasks/{task}/edit/")
        page.get_by_role("button", name="Open in the lab").click()

    return edit


def saved(page):
    """The draft's added lines, by what they belong to."""
    page.get_by_role("button", name="Save as a draft").click()
    expect(page.get_by_role("link", name="Promote…")).to_be_visible()
    return {
        each.get_attribute("aria-label"): each.locator(".lines > .added").all_text_contents()
        for each in page.locator(".difference").all()
    }


def test_rubric_items_weights_and_check_code(edit, page):
    edit(folders.ID)
    total = page.get_by_role("group", name="total")
    total.get_by_label("Weight").fill("2.5")
    total.get_by_label("Tier").fill("sanity")
    page.get_by_role("group", name="tone").get_by_label("Remove this item").check()
    new = page.locator(".spare").first
    new.get_by_text("Add an item").click()
    new.get_by_label("Id", exact=True).fill("整洁")
    new.get_by_label("Decided by").select_option(label="A rule")
    new.get_by_label("Function").fill("tidy")
    page.keyboard.press("Control+s")
    expect(page.get_by_text("Neither the check code nor _helpers.py defines tidy.")).to_be_in_viewport()
    page.locator(".cm-content").press("Control+End")
    page.keyboard.type("def tidy(workspace):\nreturn 1")
    added = saved(page)
    assert added["total: weight"] + added["total: tier"] + added["整洁: function"] == [
        "2.5",
        "sanity",
        "tidy",
    ]
    assert added["tone: question"] == [] and added["Check code"] == ["def tidy(workspace):", "    return 1"]


def test_a_hidden_patch_and_its_command(edit, page):
    edit("toy-code")
    page.get_by_text("+hidden", exact=True).click()
    page.keyboard.press("End")
    page.keyboard.type("\n+more")
    page.get_by_text("Test command").click()
    page.keyboard.press("Control+a")
    page.keyboard.type("pytest -x")
    assert saved(page) == {"Hidden patch": ["@@ -0,0 +1,2 @@", "+more"], "Test command": ["pytest -x"]}


def test_a_terminal_tasks_files(edit, page):
    edit("toy-terminal")
    page.locator(".cm-content").first.press("Control+End")
    page.keyboard.type("cat /tests/new.txt")
    old, new = page.locator("details").filter(has_text="old.txt"), page.locator(".spare").first
    old.locator("summary").click()
    old.get_by_label("Remove this file").check()
    new.locator("summary").click()
    new.get_by_label("Or take").set_input_files(
        {"name": "new.txt", "mimeType": "text/plain", "buffer": b"new"}
    )
    added = saved(page)
    assert added == {
        "/tests/test.sh": ["cat /tests/new.txt"],
        "/tests/old.txt": [],
        "/tests/new.txt": ["new"],
    }


def test_music_constraints(edit, page):
    edit("tune")
    page.locator("[name=bpm]").fill("96")
    page.get_by_label("Key", exact=True).fill("Eb major")
    assert saved(page) == {"Key": ["Eb major"], "Tempo": ["96 BPM"]}


@pytest.mark.parametrize(
    ("family", "weight"), [("general_agent", "Weight of tier critical"), ("music", "Weight of key")]
)
def test_a_judges_prompt_model_and_weights(edit, served, page, family, weight):
    page.goto(f"{served.url}/lab/graders/?family={family}")
    page.get_by_role("link", name="Edit as a draft").click()
    page.get_by_label("Judge prompt").press("Control+Home")
    page.keyboard.type("严格一些。\n")
    page.get_by_label("Judge model").fill("another")
    page.get_by_label(weight, exact=True).fill("7")
    assert saved(page) == {"Judge prompt": ["严格一些。"], "Judge model": ["another"], weight: ["7"]}
    for link, button in {"Promote…": "Promote", "Undo the promotion…": "Go back"}.items():
        page.get_by_role("link", name=link).click()
        page.get_by_role("button", name=button).click()
    page.goto(f"{served.url}/lab/graders/?family={family}")
    expect(page.get_by_role("heading", name="version 1 is in force")).to_be_visible()
    expect(page.get_by_role("cell", name="Went back to version 1.")).to_be_visible()
