import json
import os
import subprocess

import pytest

from tests.backups.archives import holding, members_of, pack, saying, table
from tests.stores.store import STORES
from tests.support.console import Console
from tests.support.needs import missing

pytestmark = pytest.mark.full

ARCHIVE = STORES[0].archive
FIRST_FIELDS = [
    "id",
    "kind",
    "arguments",
    "owner",
    "state",
    "label",
    "done",
    "total",
    "unit",
    "result",
    "error",
    "cancel_requested",
    "runs",
    "lease_until",
    "created_at",
    "finished_at",
]
JOB = {
    "id": "00000000-0000-4000-8000-000000000001",
    "arguments": '{"z": 1.0, "a": [1e+300, 0.30000000000000004, 18446744073709551616], "m": "\\u0000 %s"}',
    "result": "null",
    "created_at": "2001-02-03 04:05:06.000007+00:00",
    "done": 2**63 - 1,
    "label": "longer than its column 中文 🎻\r\n\u2028" * 20,
    "error": "a\0b",
}


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def target(request, tmp_path):
    database = request.getfixturevalue("postgres").new_database() if request.param == "PostgreSQL" else ""
    return Console(tmp_path / "home", DATABASE_URL=database)


def with_rows(label, change):
    rows = change(table(ARCHIVE, label))
    lines = "".join(json.dumps(list(row.values())) + "\n" for row in rows)
    return holding(members_of(ARCHIVE), f"rows/{label}.jsonl", lines.encode())


def files_in(console):
    return [path for path in (console.home / "files").rglob("*") if path.is_file()]


def test_awkward_values_arrive_exactly_and_new_rows_get_new_ids(target, tmp_path):
    members = with_rows("jobs.job", lambda rows: [*rows, rows[0] | JOB])
    given = pack(tmp_path / "given.zip", holding(members, "home/excluded_tasks.txt", b"a-task # why\n"))
    assert "jobs.job.error in which a NUL became U+FFFD: 1." in target.run("restore", given).stdout
    again = tmp_path / "again.zip"
    target.commands(["token", "newcomer"], ["backup", again, "--no-images"])
    [job] = [row for row in table(again, "jobs.job") if row["id"] == JOB["id"]]
    assert job == job | JOB | {"error": "a\ufffdb"}
    *earlier, newcomer = table(again, "accounts.user")
    assert (newcomer["username"], newcomer["id"]) == ("newcomer", earlier[-1]["id"] + 1)
    assert members_of(again)["home/excluded_tasks.txt"] == b"a-task # why\n"


def test_a_restore_that_fails_late_leaves_nothing_and_a_second_one_is_refused(target, tmp_path):
    orphaned = pack(tmp_path / "orphaned.zip", with_rows("accounts.user", lambda rows: []))
    assert "Nothing was restored" in target.run("restore", orphaned, check=False).stderr
    assert files_in(target) == []
    target.run("restore", ARCHIVE)
    refused = target.run("restore", ARCHIVE, check=False)
    assert (refused.returncode, "not empty" in refused.stderr) == (1, True)
    assert len(files_in(target)) == len(STORES[0].facts["files"])


def test_a_killed_restore_can_be_run_again(target):
    command = [*target.command, "restore", ARCHIVE]
    with subprocess.Popen(command, env=target.environment, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("Upgrading"))
        process.kill()
    cut = files_in(target)[0]
    whole = cut.read_bytes()
    cut.write_bytes(whole[:10])
    assert target.run("tasks", "--json").stdout == ""
    target.run("restore", ARCHIVE)
    assert cut.read_bytes() == whole


def test_another_installations_files_are_not_mixed_with(console):
    (console.home / "files").mkdir()
    (console.home / "files/theirs").write_text("theirs")
    assert "such as theirs" in console.run("restore", ARCHIVE, check=False).stderr
    assert [path.name for path in files_in(console)] == ["theirs"]


def test_an_archive_from_before_the_later_migrations_is_upgraded(target, tmp_path):
    members = with_rows("jobs.job", lambda rows: [{name: row[name] for name in FIRST_FIELDS} for row in rows])
    said = json.loads(members["manifest.json"])
    said["tables"]["jobs.job"]["fields"] = FIRST_FIELDS
    del said["tables"]["jobs.lease"]
    said["migrations"] = [[app, name] for app, name in said["migrations"] if app != "jobs" or name < "0002"]
    pack(tmp_path / "old.zip", saying(members, **said))
    target.run("restore", tmp_path / "old.zip")
    target.run("backup", tmp_path / "new.zip", "--no-images")
    old, new = (table(tmp_path / name, "jobs.job") for name in ("old.zip", "new.zip"))
    assert {row["id"]: 0 for row in old} == {row["id"]: row["waits"] for row in new}


def test_a_full_disk_leaves_no_archive_and_no_half_of_an_installation(small_disk, tmp_path):
    source = Console(tmp_path / "source")
    STORES[0].unpack(source.home)
    (source.home / "files/large").write_bytes(os.urandom(2 * 2**20))
    failed = source.run("backup", small_disk / "backup.zip", "--no-images", check=False)
    assert (failed.returncode, "No space left" in failed.stderr, list(small_disk.iterdir())) == (1, True, [])

    source.run("backup", tmp_path / "backup.zip", "--no-images")
    for full in ({"MIMO_FILES_DIR": str(small_disk)}, {"MIMO_HOME": str(small_disk)}):
        failed = Console(tmp_path / "home", **full).run("restore", tmp_path / "backup.zip", check=False)
        assert "Nothing was restored" in failed.stderr and "Traceback" not in failed.stderr
        assert not list(small_disk.rglob("*.gz"))
    Console(tmp_path / "home").run("restore", tmp_path / "backup.zip")


@pytest.fixture
def small_disk(tmp_path):
    (folder := tmp_path / "small").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", folder]).returncode:
        missing("a small file system cannot be mounted")
    yield folder
    subprocess.run(["umount", folder], check=True)
