import io
import shutil

import pytest
from django.core.management import CommandError, call_command
from huggingface_hub import constants

from apps.jobs.errors import Cancelled, Failure
from apps.tasks.folders import Whereabouts, disk, obtain, whereabouts
from apps.tasks.importing import import_paths
from apps.tasks.importing.hub import import_hub
from apps.tasks.models import Task
from tests.support import folders, rows
from tests.tasks.hub import NEW, OLD, serving
from tests.tasks.test_folders import as_cache

IDS = ["first", "second", "third", "fourth", "fifth"]


@pytest.fixture
def hub(db, tmp_path, monkeypatch, settings):
    settings.MIMO_HOME = tmp_path / "home"
    for commit in OLD, NEW:
        rows.write_dataset(
            tmp_path / commit, [*map(rows.general_row, IDS), rows.code_row(), rows.music_row()]
        )
        for task_id in IDS[:2]:
            folders.write_folder(tmp_path / commit / "general/envs" / task_id)
    with serving(tmp_path) as server:
        template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        import_hub("v1")
        server.downloads.clear()
        yield server


def task(task_id="first"):
    return Task.objects.get(pk=task_id)


def switch_off(hub):
    hub.shutdown()
    hub.server_close()


def fetch(*arguments):
    output = io.StringIO()
    try:
        call_command("fetch_folders", *arguments, stdout=output)
    except CommandError as error:
        return f"{output.getvalue()}Error: {error}"
    return output.getvalue()


def test_only_that_folder_is_listed_and_downloaded_at_the_recorded_revision(hub, tmp_path, settings):
    assert whereabouts(task()) == Whereabouts.HUB
    told = []
    folder = obtain(task(), lambda *report: told.append(report))
    original = tmp_path / OLD / "general/envs/first"
    files = {str(p.relative_to(original)): p.read_bytes() for p in original.rglob("*") if p.is_file()}
    assert folder.files() == files
    assert hub.listed == {"general/envs/first"}
    assert sorted(hub.downloads) == sorted(f"{OLD}/general/envs/first/{name}" for name in files)
    amounts = [report[1:3] for report in told if report[-1] == "bytes"]
    assert amounts == sorted(amounts)
    assert amounts[-1] == (sum(map(len, files.values())),) * 2
    assert not any((settings.MIMO_HOME / "hub/unfinished").iterdir())
    switch_off(hub)
    assert (obtain(task()), whereabouts(task())) == (folder, Whereabouts.HERE)


def test_a_cancelled_download_goes_on_from_where_it_was(hub):
    def cancel(*report):
        if len(hub.downloads) == 4:
            raise Cancelled

    with pytest.raises(Cancelled):
        obtain(task(), cancel)
    assert not task().folders.exists()
    assert len(hub.downloads) + 5 == len(obtain(task()).files())
    assert len(hub.downloads) == len(set(hub.downloads)) + 1  # only the file that was on its way


def test_a_newer_revision_downloads_only_the_folders_that_changed(hub, tmp_path):
    before = [obtain(task(task_id)) for task_id in IDS[:2]]
    (tmp_path / NEW / "general/envs/second/workspace/notes.txt").write_text("Changed")
    import_hub()
    assert obtain(task()) == before[0]
    assert obtain(task("second")).files("workspace/")["notes.txt"] == b"Changed"
    assert not [name for name in hub.downloads if name.startswith(f"{NEW}/general/envs/first")]


def test_without_the_hub_a_stored_folder_serves_and_another_is_refused(hub):
    stored = obtain(task())
    import_hub()
    switch_off(hub)
    assert obtain(task()) == stored
    with pytest.raises(Failure, match="cannot be reached"):
        obtain(task("second"))


@pytest.mark.parametrize(
    ("part", "status", "headers", "message"),
    [
        ("/resolve/", 403, {}, "error 403. Check HF_TOKEN"),
        ("/resolve/", 401, {"X-Error-Code": "GatedRepo"}, "is gated"),
        (
            "/revision/",
            401,
            {"X-Error-Message": "Invalid credentials in Authorization header"},
            "Check HF_TOKEN",
        ),
        ("/revision/", 429, {}, "rate limit"),
    ],
)
def test_a_refusal_names_its_cause(hub, part, status, headers, message):
    hub.refusals[part] = (status, headers)
    with pytest.raises(Failure, match=message):
        obtain(task())


def test_a_partial_cache_is_completed_and_a_whole_one_needs_no_hub(hub, tmp_path):
    snapshot = as_cache(tmp_path / NEW, tmp_path / "cache", NEW)
    (snapshot / "general/envs/first/workspace/notes.txt").unlink()
    import_paths([tmp_path / "cache"])
    assert obtain(task()).files("workspace/") == folders.WORKSPACE
    assert hub.downloads == [f"{NEW}/general/envs/first/workspace/notes.txt"]
    switch_off(hub)
    stored = obtain(task("second"))
    assert stored.files("workspace/") == folders.WORKSPACE
    shutil.rmtree(tmp_path / "cache")
    assert obtain(task("second")) == stored


def test_a_folder_over_the_limit_is_refused_before_any_download(hub, monkeypatch):
    monkeypatch.setattr(disk, "MAX_BYTES", 1000)
    with pytest.raises(Failure, match="over the limit"):
        obtain(task())
    assert hub.downloads == []


def test_the_command_reports_failures_by_id_and_resumes(hub, tmp_path):
    assert fetch("first") == "1 fetched, 0 already here, 0 failed.\n"
    lines = fetch("--all").splitlines()
    assert [line.partition(":")[0] for line in lines[:3]] == ["fifth", "fourth", "third"]
    assert f"is not in revision {OLD[:8]}" in lines[0]
    assert lines[3] == "1 fetched, 1 already here, 3 failed."
    assert lines[4].startswith("Error")
    folders.write_folder(tmp_path / OLD / "general/envs/third")
    assert fetch("first", "third") == "1 fetched, 1 already here, 0 failed.\n"
    assert len(hub.downloads) == len(set(hub.downloads))


def test_the_command_stops_asking_a_hub_that_does_not_answer(hub):
    switch_off(hub)
    assert "0 fetched, 0 already here, 3 failed, 2 not tried." in fetch("--all")


def test_the_command_names_what_is_wrong_with_its_arguments(hub):
    assert "either the ids" in fetch()
    assert "either the ids" in fetch("first", "--all")
    assert "No task has the id sixth" in fetch("first", "sixth")
    assert "gK-9001 is not a knowledge-work task" in fetch("gK-9001")
