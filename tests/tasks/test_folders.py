import codecs
import hashlib
import json
import os
import shutil
import sqlite3
import tarfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection
from huggingface_hub import constants

from apps.jobs.errors import Failure
from apps.tasks.folders import checks, disk, obtain, storing
from apps.tasks.importing import import_paths
from apps.tasks.models import Task, TaskFolder
from tests.support import folders, rows
from tests.support.folders import MARKER, folder_of
from tests.support.needs import shared

POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
DATABASE = "system/ledger/state.db"


@pytest.fixture
def task(db, tmp_path):
    return folders.make_general_task(tmp_path, "image")


def as_cache(dataset, cache, commit):
    """The dataset as the Hub's client keeps it, with each file a link into blobs/."""
    top = cache / "datasets--XiaomiMiMo--MiMo-V2.6-RL-oss"
    (top / "blobs").mkdir(parents=True)
    for path in filter(Path.is_file, dataset.rglob("*")):
        blob = top / "blobs" / hashlib.sha256(path.read_bytes()).hexdigest()
        link = top / "snapshots" / commit / path.relative_to(dataset)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(os.path.relpath(shutil.copy(path, blob), link.parent))
    return top / "snapshots" / commit


def refusal(task):
    with pytest.raises(Failure) as failure:
        obtain(task)
    assert MARKER not in str(failure.value)
    assert f"general/envs/{task.pk}" in str(failure.value)
    assert not task.folders.exists()
    return str(failure.value)


def test_a_folder_is_stored_with_its_ports_rubric_and_files(task):
    folder = obtain(task)
    assert folder.ports == {"ledger": 39101}
    assert [item.id for item in folder.rubric.items] == [item["id"] for item in folders.ITEMS]
    assert folder.files("workspace/") == folders.WORKSPACE
    assert folder.files()[DATABASE] == (folder_of(task) / DATABASE).read_bytes()


def test_a_stored_folder_is_not_read_again_and_outlives_the_dataset(task, monkeypatch):
    folder = obtain(task)
    monkeypatch.delattr(storing, "store")
    assert obtain(task) == folder
    shutil.rmtree(task.source.folder)
    assert obtain(task).files("workspace/") == folders.WORKSPACE


def test_a_stored_folder_is_not_paired_with_a_brief_that_came_later(task, tmp_path):
    obtain(task)
    task = folders.make_general_task(tmp_path, "image", brief="Another job.")
    shutil.rmtree(folder_of(task))
    with pytest.raises(Failure, match="is not in the dataset folder"):
        obtain(task)


def test_a_folder_is_found_in_an_extract_that_was_imported_later(load, tmp_path):
    load(*(rows.general_row(f"task-{number}") for number in range(5)))
    task = folders.make_general_task(tmp_path, "image", id="task-3")
    assert obtain(task).files("workspace/") == folders.WORKSPACE


def test_a_changed_folder_is_a_new_one_and_the_old_one_stays(task):
    old, notes = obtain(task), folder_of(task) / "workspace/notes.txt"
    text, times = notes.read_bytes(), notes.stat()
    notes.write_bytes(text.upper())
    os.utime(notes, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert obtain(task).files("workspace/")["notes.txt"] == text.upper()
    assert old.files("workspace/")["notes.txt"] == text
    notes.write_bytes(text)
    assert obtain(task) == old
    shutil.rmtree(task.source.folder)
    assert (obtain(task), task.folders.count()) == (old, 2)


def test_what_python_and_file_managers_leave_changes_nothing(task):
    folder = obtain(task)
    for name in "tools/__pycache__/ledger.pyc", "tools/._ledger.py", "workspace/.DS_Store":
        (folder_of(task) / name).parent.mkdir(exist_ok=True)
        (folder_of(task) / name).write_text("litter")
    assert obtain(task) == folder


def test_a_lost_archive_is_made_again(task):
    Path(obtain(task).archive.path).unlink()
    assert obtain(task).files("workspace/") == folders.WORKSPACE


def test_calls_at_the_same_time_store_one_folder(transactional_db, task):
    def call(_):
        with closing(connection):
            return obtain(Task.objects.get(pk=task.pk)).files("workspace/")

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(call, range(6))) == [folders.WORKSPACE] * 6
    assert TaskFolder.objects.count() == 1


def test_a_write_ahead_log_is_taken_into_the_database(task, tmp_path):
    with closing(sqlite3.connect(folder_of(task) / DATABASE)) as writer:
        writer.executescript("PRAGMA journal_mode = WAL; DELETE FROM entries WHERE id > 1;")
        stored = obtain(task).files("system/ledger/")
    assert set(stored) == {"schema.sql", "state.db"}
    (tmp_path / "copy.db").write_bytes(stored["state.db"])
    with closing(sqlite3.connect(tmp_path / "copy.db")) as copy:
        assert copy.execute("SELECT count(*) FROM entries").fetchone() == (1,)


def test_a_database_that_needs_its_tools_own_collation_is_not_called_damaged(task):
    with closing(sqlite3.connect(folder_of(task) / DATABASE)) as writer:
        writer.create_collation("pinyin", lambda a, b: (a > b) - (a < b))
        writer.execute("CREATE INDEX by_memo ON entries (memo COLLATE pinyin)")
    assert obtain(task).files()[DATABASE] == (folder_of(task) / DATABASE).read_bytes()


def test_a_cache_gives_contents_and_not_links(db, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    import_paths([as_cache(folders.write_general_dataset(tmp_path / "d", "image"), tmp_path / "c", "a" * 40)])
    folder = obtain(Task.objects.get())
    assert folder.files("workspace/") == folders.WORKSPACE
    with tarfile.open(folder.archive.path) as archive:
        assert all(member.isreg() for member in archive)


@pytest.mark.parametrize(
    ("target", "said"),
    [
        ("../../../../../outside.txt", "leads out of the dataset"),
        ("../../../../..", "leads out of the dataset"),
        ("../verifier_meta.json", "leads out of the workspace"),
        ("../system", "link to a folder"),
        (".", "link to a folder"),
        ("gone", "is gone"),
        ("link", "is gone"),
    ],
)
def test_a_link_cannot_bring_in_what_is_outside_or_hidden(task, tmp_path, target, said):
    (tmp_path / "outside.txt").write_text(MARKER)
    (folder_of(task) / "workspace/link").symlink_to(target)
    assert said in refusal(task)


def test_a_folder_that_is_itself_a_link_out_of_the_dataset_is_refused(task, tmp_path):
    folder_of(task).symlink_to(folder_of(task).rename(tmp_path / "elsewhere"))
    assert "leads out of the dataset" in refusal(task)


def test_a_pipe_is_refused_and_not_read(task):
    os.mkfifo(folder_of(task) / "workspace/pipe")
    assert "special file" in refusal(task)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("", "is not in the dataset folder"),
        ("manifest.json", "incomplete: it has no manifest.json"),
        ("verifier_meta.json", "incomplete: it has no verifier_meta.json"),
        ("_helpers.py", "incomplete: it has no _helpers.py"),
        ("workspace", "incomplete: it has no workspace/"),
        ("tools", "incomplete: it has no tools/ledger.py"),
        (DATABASE, "tools/ledger.py is without its database"),
    ],
)
def test_an_absent_part_is_named(task, tmp_path, name, said):
    (folder_of(task) / name).rename(tmp_path / "away")
    assert said in refusal(task)


def test_an_interrupted_download_is_not_taken_for_a_whole_folder(task):
    unfinished = Path(task.source.folder, ".cache/huggingface/download/general/envs", task.pk, "workspace")
    unfinished.mkdir(parents=True)
    (unfinished / "abc.incomplete").touch()
    assert "download has not finished" in refusal(task)
    shutil.rmtree(folder_of(task) / "workspace")
    (folder_of(task) / "workspace").mkdir()
    assert "download has not finished" in refusal(task)
    (unfinished / "abc.incomplete").unlink()
    assert "no workspace/ with documents" in refusal(task)


def rubric(**fields):
    return json.dumps({"items": [folders.ITEMS[1], {**folders.ITEMS[0], **fields}]}).encode()


def servers(*pairs):
    return json.dumps({"mcp_servers": [{"name": name, "url": url} for name, url in pairs]}).encode()


@pytest.mark.parametrize(
    ("name", "spoil", "said"),
    [
        (DATABASE, lambda _: POINTER, f"Git LFS pointer in place of {DATABASE}"),
        ("workspace/notes.txt", lambda _: POINTER, "Git LFS pointer in place of workspace/notes.txt"),
        (DATABASE, lambda _: b"", "damaged database"),
        (DATABASE, lambda old: old[:4096], "damaged database"),
        (DATABASE, lambda old: old[:4096] + b"\xff" * 4096, "damaged database"),
        ("manifest.json", lambda _: b"[]", "bad manifest.json: it is not a JSON object"),
        ("manifest.json", lambda _: b"{}", "mcp_servers is missing"),
        ("manifest.json", lambda _: servers(("../x", "http://h:1/mcp")), "no. 1 name is not valid"),
        ("manifest.json", lambda _: servers(("a", "http://h:1"), ("b", "http://h:1")), "a port of its own"),
        ("verifier_meta.json", lambda old: old[:-40], "bad verifier_meta.json: it is not a JSON object"),
        ("verifier_meta.json", lambda _: b'{"items": []}', "it has no items"),
        ("verifier_meta.json", lambda _: rubric(weight=MARKER), "items no. 2 weight is not valid"),
        ("verifier_meta.json", lambda _: rubric(weight=-1), "item 2 has a weight that is negative"),
        ("verifier_meta.json", lambda _: rubric(weight=float("nan")), "not finite"),
        ("verifier_meta.json", lambda _: rubric(method=MARKER), "item 2 has an unknown method"),
        ("verifier_meta.json", lambda _: rubric(id=None), "items no. 2 id is missing"),
    ],
)
def test_a_spoiled_file_is_named_and_not_quoted(task, name, spoil, said):
    path = folder_of(task) / name
    path.write_bytes(spoil(path.read_bytes()))
    assert said in refusal(task)


def test_a_folder_over_the_limit_is_refused(task):
    with (folder_of(task) / "workspace/sparse").open("wb") as file:
        file.truncate(disk.MAX_BYTES)
    assert "over the limit of 10,000 files and 1,000 MB" in refusal(task)


def test_a_rubric_is_read_as_the_dataset_reads_it(task):
    items = [
        {"id": "金额-1", "method": "llm", "question": None, "desc": "对吗？", "weight": None, "files": None},
        {"id": 7, "method": "llm", "question": "Q", "desc": "D", "pass_anchor": ["甲"], "files": "a.md"},
        {"id": "7", "method": "rule", "tier": None, "weight": 0, "fn": None, "ground_truth": {"a": None}},
    ]
    text = json.dumps({"items": items, "check_code": None}, indent=1).replace("\n", "\r\n")
    (folder_of(task) / "verifier_meta.json").write_bytes(codecs.BOM_UTF8 + text.encode())
    obtain(task)
    read = TaskFolder.objects.get().rubric.items
    assert [(item.id, item.question, item.pass_anchor, item.weight, item.files) for item in read] == [
        ("金额-1", "对吗？", "", None, ()),
        ("7", "Q", '["甲"]', None, ("a.md",)),
        ("7 (2)", "", "", 0, ()),
    ]


def test_the_real_rubrics_and_manifest_load():
    english = shared("dataset/samples/general/s3k_0852_finance_insurance_en_t2_rl_008")
    chinese = shared("dataset/samples/general/s3k_0973_finance_insurance_zh_t1_rl_003")
    ports = checks.read_ports(english / "manifest.json")
    assert (list(ports.values()), ports["servicenow_grc"]) == ([39101, 39102, 39103, 39104], 39104)
    items = checks.read_rubric(english / "verifier_meta.items-only.json").items
    assert [item.weight for item in items] == [0.2, 0.15, 0.1, 0.15, 0.15, 0.125, 0.125, 0]
    items = checks.read_rubric(chinese / "verifier_meta.json").items
    assert [(item.method, item.weight, item.files) for item in items] == [("llm", None, ("answer.md",))] * 5


def test_the_task_page_says_where_the_folder_is(task, client, annotator, engine):
    def page():
        return client.get(task.get_absolute_url()).content.decode()

    client.force_login(annotator)
    assert "On this server" in page()
    assert MARKER not in page() and "disabled>Start" not in page()
    shutil.rmtree(folder_of(task))
    assert "is missing from the dataset that was imported" in page() and "disabled>Start" in page()
    task.source.hub_revision = "a" * 40
    task.source.save()
    assert "Downloaded from the Hub when you start" in page() and "disabled>Start" not in page()
