"""Small files that unpack to a great deal."""

import gzip
import io
import tarfile
import tracemalloc
import zipfile

import pyarrow.parquet
import pytest

from apps import records
from apps.api.trajectories.importing import limits
from apps.jobs.errors import Failure
from apps.sandboxes import layers
from apps.sandboxes.box import MIB
from apps.tasks.importing import import_paths, parquet
from apps.tasks.models import Task
from tests.support import rows
from tests.support.trajectories import imported


def peak_of(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def refusal_of(path, members, method=zipfile.ZIP_DEFLATED, **declared):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
            for fact, value in declared.items():
                setattr(archive.getinfo(name), fact, value)
    report = imported(path)
    assert (report["added"], report["bad"]) == (0, 1)
    return str(report)


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_an_archive_that_cannot_be_unpacked_in_part_is_refused(db, tmp_path, method):
    assert "not packed with Deflate" in refusal_of(tmp_path / "a.zip", {"a.json": "{}"}, method)


def test_an_archive_is_refused_for_what_it_declares_in_all(db, tmp_path):
    members = {f"{number}.json": "{}" for number in range(201)}
    assert "more than 20,000 MB" in refusal_of(tmp_path / "a.zip", members, file_size=100 * MIB)


def test_an_archive_with_a_long_list_of_files_is_not_opened(db, tmp_path):
    members = {f"{number}.txt": "" for number in range(520)}
    assert "list of files is at most 32 MB" in refusal_of(tmp_path / "a.zip", members, comment=bytes(65_000))


@pytest.mark.parametrize(
    ("declared", "said"), [({}, "A file holds at most 1 MB"), ({"file_size": 10}, "Bad CRC")]
)
def test_a_member_is_unpacked_no_further_than_the_limit_whatever_it_declares(
    db, tmp_path, monkeypatch, declared, said
):
    monkeypatch.setattr(limits, "FILE_BYTES", MIB)
    path = tmp_path / "a.zip"
    assert said in refusal_of(path, {"a.json": bytes(40 * MIB)}, **declared)
    assert peak_of(lambda: imported(path)) < 10 * MIB


def test_a_file_of_countless_values_is_refused_whole(db, tmp_path):
    assert "at most 100,000 trajectories" in refusal_of(tmp_path / "a.zip", {"a.jsonl": "1\n" * 100_001})


def test_lines_are_read_one_at_a_time():
    content = b"\n\n" + b'{"a":1}\n' * 200_000
    assert next(records.read("a.jsonl", content, {})) == (3, {"a": 1})
    assert peak_of(lambda: next(records.read("a.jsonl", content, {}))) < 4 * len(content)


@pytest.mark.parametrize(
    ("limit", "value", "repeated"),
    [("MAX_ROWS", 19, True), ("MAX_UNPACKED_BYTES", MIB, False), ("MAX_UNPACKED_BYTES", MIB, True)],
)
def test_a_parquet_file_is_refused_for_what_it_unpacks_to(db, tmp_path, monkeypatch, limit, value, repeated):
    monkeypatch.setattr(parquet, limit, value)
    members = [rows.music_row(f"gK-{number}") | {"padding": "x" * 100_000} for number in range(20)]
    path = tmp_path / "music.parquet"
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(members), path, use_dictionary=repeated)
    with pytest.raises(Failure, match="unpacks to more than"):
        import_paths([path])
    assert not Task.objects.exists()


def test_a_layer_of_many_files_is_read_in_the_memory_of_a_few(tmp_path):
    def peak(count):
        layer = gzip.compress(tarfile.TarInfo("empty").tobuf() * count + bytes(1024), 0)
        with (tmp_path / "additions.tar").open("wb") as additions:
            return peak_of(lambda: layers.split(io.BytesIO(layer), additions))

    assert peak(3000) < 2 * peak(100)
    assert (tmp_path / "additions.tar").stat().st_size > 100 * 512
