from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support import rows
from tests.support.answers import BRIEF, scores


@pytest.mark.full
def test_from_an_audit_to_its_evidence_a_decision_and_the_exclusions(console, page, judge, tmp_path):
    console.environment.update(judge.environment)
    judge.respond = lambda prompt: scores(7)
    tunes = [rows.music_row(f"gK-900{n}", BRIEF, tag="", nvoice_want=1, bpm=120, meter="4/4") for n in (1, 2)]
    console.run("import_tasks", rows.write_dataset(tmp_path / "dataset", tunes))
    page.goto(console.serve().link("lead", "lead"))

    page.goto(f"{console.url}/lab/audits/new/")
    page.get_by_label("Only these ids").fill("gK-9002")
    expect(page.get_by_role("heading", name="1 task")).to_be_visible()
    page.get_by_role("button", name="Start the audit").click()
    expect(page.get_by_text("1 of 1 task")).to_be_visible()
    page.get_by_role("link", name="senseless-music").click()
    page.get_by_role("button", name="Open in the lab").click()
    page.get_by_role("link", name="Save as a probe").click()
    page.get_by_label("Name").fill("noise")
    page.get_by_role("button", name="Save the probe").click()
    expect(page.get_by_role("heading", name="2 tasks")).to_be_visible()
    page.get_by_role("button", name="Start the audit").click()
    expect(page.get_by_role("link", name="saved:noise")).to_have_count(2)
    expect(page.get_by_text("2 of 2 tasks")).to_be_visible()

    page.goto(f"{console.url}/lab/")
    page.get_by_role("checkbox", name="gK-9001").check()
    page.get_by_label("Reason").fill("It pays for noise.")
    page.get_by_role("button", name="Drop").click()
    expect(page.get_by_text("gK-9001 is dropped.")).to_be_visible()
    expect(page.get_by_role("checkbox", name="gK-900")).to_have_count(1)
    page.get_by_role("main").get_by_role("link", name="Export", exact=True).last.click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download excluded_tasks.txt").click()
    assert "gK-9001  It pays for noise.\n" in Path(download.value.path()).read_text()
