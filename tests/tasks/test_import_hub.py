import pytest
from playwright.sync_api import expect

from tests.support import rows
from tests.tasks.hub import NEW, OLD, serving


@pytest.fixture
def hub(console, tmp_path):
    kept = [rows.code_row("kept"), rows.general_row(), rows.music_row(), rows.cyber_row()]
    rows.write_dataset(tmp_path / OLD, [*kept, rows.code_row("gone")])
    rows.write_dataset(tmp_path / NEW, kept)
    with serving(tmp_path) as server:
        console.environment = {
            **{name: value for name, value in console.environment.items() if not name.startswith("HF_")},
            "HF_ENDPOINT": server.url,
            "HF_HOME": str(tmp_path / "hf"),
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "no_proxy": "127.0.0.1",
        }
        yield server


def test_only_four_files_are_downloaded_and_all_from_the_recorded_commit(console, hub):
    first = console.run("import_tasks", "--hub", "--revision", "v1").stdout
    assert first == f"Revision {OLD}\n4 added, 0 changed, 0 unchanged.\n"
    names = ["code.parquet", "general/train.parquet", "image-mapping.jsonl", "music.parquet"]
    assert sorted(hub.downloads) == [f"{OLD}/{name}" for name in names]
    second = console.run("import_tasks", "--hub").stdout
    assert second == f"Revision {NEW}\n0 added, 0 changed, 3 unchanged, 1 dropped.\n"


@pytest.mark.full
def test_a_lead_imports_from_the_hub_on_the_page(console, hub, page):
    page.goto(console.serve().link("lead", "lead"))
    page.get_by_role("link", name="Import", exact=True).click()
    page.get_by_role("button", name="Download and import").click()
    page.get_by_role("link", name="Read the report").click()
    expect(page.locator("dl")).to_contain_text(NEW)
    expect(page.locator("dl")).to_contain_text("3 added")


@pytest.mark.full
def test_what_goes_wrong_at_the_hub_is_named(console, hub, tmp_path):
    def failure(*options):
        result = console.run("import_tasks", "--hub", *options, check=False)
        assert result.returncode == 1
        assert "Traceback" not in result.stderr
        return result.stderr

    assert "has no revision 'v9'" in failure("--revision", "v9")
    (tmp_path / NEW / "music.parquet").unlink()
    assert "has no music.parquet" in failure()
    hub.shutdown()
    hub.server_close()
    assert "cannot be reached" in failure()


@pytest.mark.full
def test_a_failure_of_xet_storage_is_named_with_a_way_round_it(console, hub):
    hub.in_xet, hub.refusals["/xet/"] = True, (200, {})
    result = console.run("import_tasks", "--hub", check=False)
    assert "HF_HUB_DISABLE_XET=1" in result.stderr and "Traceback" not in result.stderr
    console.environment["HF_HUB_DISABLE_XET"] = "1"
    assert "3 added" in console.run("import_tasks", "--hub").stdout
