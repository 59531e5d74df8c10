import pytest
from playwright.sync_api import expect

from apps.jobs.models import Job
from tests.support import rows


@pytest.mark.parametrize("url", ["/task-imports/", "/task-imports/1/"])
def test_only_a_lead_may_import_or_read_reports(client, annotator, url):
    client.force_login(annotator)
    assert client.get(url).status_code == client.post(url, {"path": "/data"}).status_code == 403


def test_a_double_click_starts_one_import_that_can_be_cancelled(client, lead):
    client.force_login(lead)
    client.post("/task-imports/", {"revision": "main"})
    assert "already running" in client.post("/task-imports/", {"revision": "main"}, follow=True).text
    client.post(f"/jobs/{Job.objects.get().pk}/cancel/")
    assert "The import was cancelled" in client.get("/task-imports/").text


def test_a_relative_path_is_refused(client, lead):
    client.force_login(lead)
    assert "Give the full path" in client.post("/task-imports/", {"path": "data"}).text
    assert not Job.objects.exists()


@pytest.mark.full
def test_a_lead_imports_a_folder_and_reads_the_report(console, page, tmp_path):
    folder = rows.write_dataset(tmp_path / "data", [rows.code_row(), rows.code_row("broken", cwd="here")])
    page.goto(console.serve().link("lead", "lead"))
    page.get_by_role("link", name="Import", exact=True).click()
    for path, said in [(tmp_path / "nothing", "does not exist"), (folder, "1 added")]:
        page.get_by_label("Folder or parquet file").fill(str(path))
        page.get_by_role("button", name="Import from this path").click()
        expect(page.locator("main .notice")).to_contain_text(said)
    page.get_by_role("link", name="Read the report").click()
    expect(page.get_by_role("row", name="broken")).to_contain_text("cwd must be an absolute path")
