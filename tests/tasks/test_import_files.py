import json
import shutil

import pytest

from apps.jobs.errors import Cancelled, Failure
from apps.tasks.importing import import_paths
from apps.tasks.models import Import, Task
from tests.support import rows

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12619588\n"

pytestmark = pytest.mark.django_db


@pytest.fixture
def dataset(tmp_path):
    members = [rows.code_row(), rows.terminal_row(), rows.music_row(), rows.cyber_row()]
    return rows.write_dataset(tmp_path / "a/b/dataset", members)


def refused(*paths):
    with pytest.raises(Failure) as failure:
        import_paths(paths)
    assert not Task.objects.exists()
    return str(failure.value)


def test_a_single_file_finds_the_mapping_above_it(dataset):
    import_paths([dataset / "general/train.parquet"])
    assert Task.objects.get().source.folder == str(dataset)


def test_the_mapping_can_be_given_as_a_path(dataset, tmp_path):
    moved = (dataset / "image-mapping.jsonl").rename(tmp_path / "images.jsonl")
    assert import_paths([moved, dataset / "code.parquet"]).report["added"] == 1


def test_a_missing_mapping_is_named_but_music_needs_none(dataset):
    (dataset / "image-mapping.jsonl").unlink()
    assert refused(dataset).count("image-mapping.jsonl is missing") == 1
    assert import_paths([dataset / "music.parquet"]).report["added"] == 1


def test_a_mapping_saved_on_windows_is_read(dataset):
    path = dataset / "image-mapping.jsonl"
    path.write_text(path.read_text().replace("\n", "\r\n\r\n"), encoding="utf-8-sig")
    assert import_paths([dataset]).report["added"] == 3


def test_a_row_that_the_mapping_lacks_is_bad(tmp_path):
    folder = rows.write_dataset(tmp_path, [rows.code_row("a"), rows.code_row("b")], {"a:latest": "local/a"})
    (bad,) = import_paths([folder]).report["bad_rows"]
    assert (bad["id"], bad["problem"]) == ("b", "its image 'b:latest' is not in image-mapping.jsonl")


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("general/train.parquet", lambda data: POINTER.encode(), "train.parquet is a Git LFS pointer"),
        ("music.parquet", lambda data: data[:-100], "music.parquet is truncated"),
        ("music.parquet", lambda data: data[:2], "music.parquet is truncated"),
        ("music.parquet", lambda data: b"", "music.parquet is empty"),
        ("music.parquet", lambda data: b"<!DOCTYPE html>", "is a web page"),
        ("music.parquet", lambda data: b"id,prompt\n", "is not a parquet file"),
        ("image-mapping.jsonl", lambda data: data[:-9], "image-mapping.jsonl, line 3"),
        ("image-mapping.jsonl", lambda data: b"\n", "image-mapping.jsonl is empty"),
    ],
)
def test_a_spoilt_file_is_named_before_anything_is_written(dataset, name, spoil, cause):
    (dataset / name).write_bytes(spoil((dataset / name).read_bytes()))
    assert cause in refused(dataset)


def test_a_pointer_in_place_of_a_skipped_file_is_only_noted(dataset):
    (dataset / "cyber.parquet").write_text(POINTER)
    report = import_paths([dataset]).report
    assert report["added"] == 3
    assert "cyber.parquet" in report["notes"][0]


def test_other_folders_are_named_for_what_they_are(dataset, tmp_path):
    (tmp_path / "harbor/tasks/one").mkdir(parents=True)
    (tmp_path / "harbor/tasks/one/task.toml").touch()
    assert "Harbor" in refused(tmp_path / "harbor")
    assert "does not exist" in refused(tmp_path / "nothing")
    assert f"Did you mean {dataset}?" in refused(dataset.parent)


@pytest.mark.parametrize("inside", ["", "snapshots/abc123", "snapshots/abc123/code.parquet", ".."])
def test_a_hugging_face_cache_is_read_through_its_links(dataset, tmp_path, inside):
    cache = tmp_path / "cache/datasets--XiaomiMiMo--MiMo-V2.6-RL-oss"
    for folder in ("blobs", "refs", "snapshots/abc123", "snapshots/000old"):
        (cache / folder).mkdir(parents=True)
    (cache / "refs/main").write_text("abc123")
    for number, name in enumerate(["code.parquet", "image-mapping.jsonl"]):
        shutil.copy(dataset / name, cache / f"blobs/{number}")
        (cache / "snapshots/abc123" / name).symlink_to(f"../../blobs/{number}")
    record = import_paths([cache / inside])
    assert Task.objects.get().revision.imported_by == record
    assert record.hub_revision == "abc123"


def test_a_cancelled_import_drops_nothing_and_the_next_finishes_it(load, tmp_path):
    load(rows.music_row("gK-0"), rows.music_row("gone"))
    folder = rows.write_dataset(tmp_path / "dataset", [rows.music_row(f"gK-{n}") for n in range(300)])

    def cancel_midway(label, done=None, total=None, unit=""):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        import_paths([folder], cancel_midway)
    assert "cancelled" in Import.objects.latest("pk").error
    assert not Task.objects.get(pk="gone").is_dropped
    report = import_paths([folder]).report
    assert (report["added"], report["unchanged"], report["dropped"]) == (50, 250, 1)


def test_the_commands_import_and_list(console, dataset):
    assert "3 added" in console.run("import_tasks", dataset).stdout
    (found,) = map(json.loads, console.run("tasks", "--search", "波尔", "--json").stdout.splitlines())
    assert [found[key] for key in ("id", "family", "language")] == ["gK-9001", "music", "en"]
    assert found["title"] == "Polka in G major, 120 BPM moderato, 2/4"
    unknown = console.run("tasks", "gK-9001", "nothing", "--json", check=False)
    assert (unknown.returncode, unknown.stdout) == (1, "")
    assert "No task has the id nothing" in unknown.stderr
