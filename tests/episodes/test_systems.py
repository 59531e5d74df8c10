"""Episodes of knowledge work: two containers, their calls, and the answer file."""

import csv
import io
import json
import sqlite3

import pytest

from apps.episodes import calls, caretaker, headless, lifecycle, systems
from apps.episodes.models import State
from apps.jobs.errors import Failure
from apps.sandboxes import cleanup, frozen, names
from apps.sandboxes.engine import containers
from apps.sandboxes.engine.containers import Container
from apps.sandboxes.systems import running_calls
from apps.spreadsheets import as_csv
from tests.support.folders import make_general_task
from tests.support.needs import eventually
from tests.support.toys import IMAGE, sh

pytestmark = pytest.mark.own_installation

FEE = {"account": "fees", "amount": 5, "memo": "=1+1", "dry_run": False}

CARELESS = """
import sqlite3, time

def add(name: str, wait: int = 0):
    db = sqlite3.connect("/work/system/ledger/state.db", timeout=0)
    db.execute("INSERT INTO entries VALUES (?)", [name])
    db.commit()
    db.close()
    time.sleep(wait)
"""


@pytest.fixture
def general(helper_image, play, tmp_path):
    """The solver's image has no `mcp` package at all."""
    return lambda **contents: play(make_general_task(tmp_path, IMAGE, **contents))


def fees(episode):
    return json.dumps(systems.mcp_call(episode, "ledger", "list_entries", {"account": "fees"})["result"])


def test_the_solver_has_the_workspace_and_the_tools_and_nothing_behind_them(general):
    episode = general(workspace={"合同/条款.txt": b"a\r\n"})
    assert sh(episode, "pwd; find /work -type f -printf '%m %s %p\\n'").splitlines() == [
        "/work/workspace",
        "644 3 /work/workspace/合同/条款.txt",
    ]
    assert sh(episode, "find / /proc/*/root/work -xdev -name state.db -o -name ledger.py 2>&-; true") == ""
    assert sh(episode, "grep -c : /proc/net/dev") == "1\n"
    assert "post_entry" in sh(episode, "mcp_call ledger __list__")
    assert cleanup.remove_orphans() == []


def test_calls_are_logged_once_and_in_order_however_they_were_made(general, client, annotator):
    episode = general()
    sh(episode, "mcp_call ledger list_entries '{}'")
    first, again = (systems.mcp_call(episode, "ledger", "post_entry", json.dumps(FEE), key="k") for _ in "ab")
    assert first == again and fees(episode).count("=1+1") == 1
    for bad in ("[1]", "{"):
        with pytest.raises(Failure, match="JSON"):
            systems.mcp_call(episode, "ledger", "list_entries", bad)

    client.force_login(annotator)
    result = client.get(f"{episode.get_absolute_url()}calls/3/").json()["result"]
    path = json.dumps([name for name, value in result.items() if isinstance(value, list)])
    table = client.get(f"{episode.get_absolute_url()}calls/3/table.csv", {"path": path})
    assert [row["memo"] for row in csv.DictReader(io.StringIO(table.content.decode("utf-8-sig")))] == [
        "'=1+1"
    ]
    assert client.get(f"{episode.get_absolute_url()}calls/3/table.csv", {"path": "7"}).status_code == 400

    sh(episode, "mcp_call ledger no_such_tool '{}' || true")
    lifecycle.give_up(episode)
    headless.end(episode)
    logged = [
        (call.data["number"], call.data["via"], call.data["is_error"]) for call in calls.logged(episode)
    ]
    assert logged == [(1, "shell", False), (2, "console", False), (3, "console", False), (4, "shell", True)]
    assert "Called ledger.no_such_tool from the shell" in client.get(episode.get_absolute_url()).text
    assert containers.labelled(names.ours()) == {}


@pytest.mark.full
def test_the_databases_outlast_a_pause_a_restart_and_the_death_of_the_systems(general):
    episode = general()
    systems.mcp_call(episode, "ledger", "post_entry", FEE)
    lifecycle.pause(episode)
    assert set(containers.labelled(names.ours()).values()) == {"paused"}
    lifecycle.resume(episode)
    lifecycle.restart(episode)
    headless.wait(episode)
    assert "=1+1" in fees(episode)

    Container(episode.sandbox.systems_container).stop()
    caretaker.match_sandboxes()
    assert set(containers.labelled(names.ours()).values()) == {"stopped"}
    lifecycle.resume(episode)
    headless.wait(episode)
    assert "=1+1" in sh(episode, "mcp_call ledger list_entries '{}'")


def test_only_a_real_answer_is_accepted_and_the_databases_are_frozen_with_it(general, tmp_path):
    episode = general()
    systems.mcp_call(episode, "ledger", "post_entry", FEE)
    sh(episode, "ln -s /etc/passwd answer.md")
    assert (headless.hand_in(episode).status, episode.state) == ("rejected", State.ACTIVE)
    sh(episode, r"rm answer.md; printf '\xd6\xd0' > answer.md")
    with pytest.raises(Failure, match="Save it as UTF-8"):
        headless.hand_in(episode)
    sh(episode, r"printf '\xef\xbb\xbf答案' > answer.md; ln answer.md twin; ln -s / root")
    submission = headless.hand_in(episode).submission
    assert (submission.answer, episode.state) == ("答案", State.SUBMITTED)

    workspace = frozen.workspace_of(submission.snapshot, lambda *report: None)
    assert workspace["twin"] == workspace["answer.md"] and "root" not in workspace
    (tmp_path / "state.db").write_bytes(frozen.databases_of(submission.snapshot)["ledger/state.db"])
    query = "SELECT memo FROM entries WHERE account = 'fees'"
    assert sqlite3.connect(tmp_path / "state.db").execute(query).fetchall() == [("=1+1",)]


def test_a_module_that_cannot_load_fails_the_start_by_name_and_leaves_nothing(general):
    episode = general(systems={"payroll": ("import absent_package\n", "CREATE TABLE t (a);")})
    assert episode.state == State.FAILED and "payroll" in episode.reason
    assert containers.labelled(names.ours()) == {}


def test_a_failed_write_leaves_no_lock_and_a_call_caught_by_the_freeze_is_logged(general):
    episode = general(systems={"ledger": (CARELESS, "CREATE TABLE entries (account UNIQUE);")})
    failed = [systems.mcp_call(episode, "ledger", "add", {"name": name})["is_error"] for name in "aab"]
    assert failed == [False, True, False]
    sh(episode, "setsid mcp_call ledger add name=c wait:=100 >/dev/null 2>&1 &")
    eventually(lambda: list(running_calls(episode.sandbox)))
    lifecycle.give_up(episode)
    headless.end(episode)
    assert episode.events.get(kind="mcp_call_frozen").data["arguments"] == {"name": "c", "wait": 100}


def test_no_cell_of_a_csv_file_can_run_and_numbers_stay_numbers():
    content = as_csv([["=a", " +b", "-c", "@d", "\te", "中", -5, None, {"a": "文"}]]).decode("utf-8-sig")
    assert next(csv.reader([content])) == ["'=a", "' +b", "'-c", "'@d", "'\te", "中", "-5", "", '{"a": "文"}']
