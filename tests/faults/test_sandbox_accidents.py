import itertools

import psutil
import pytest

from apps.episodes.terminals import recording
from apps.sandboxes.box import MIB
from tests.faults.site import CODE, DISK_MB, MEMORY_MB, PROCESSES, key_of
from tests.support.needs import eventually

pytestmark = pytest.mark.full

_marks = itertools.count()


@pytest.fixture
def solver(site, promises):
    """With saved work, beside a neighbour whose shell and background job must outlast the test."""
    neighbour = promises.solve(CODE, "neighbour")
    tab = neighbour.terminal()
    tab.socket.send(b"sleep 3600 & job=$!\r")
    tab.ask("started")
    yield promises.solve(CODE)
    assert tab.ask('$(kill -0 "$job" && echo alive)') == "alive"
    assert promises.save_file(neighbour, "later.txt", "still working\n").ok
    promises.check()


def typed(solver, line):
    tab = solver.terminal()
    tab.until("# ")
    tab.socket.send(f"{line}\r".encode())
    return tab


def succeeds(solver, command):
    """A new tab is shown what came before, so each call has a mark of its own."""
    number = next(_marks)
    tab = typed(solver, f"{command}; echo status-$(({number}))=$?.")
    tab.until(f"status-{number}=")
    return tab.until(".") == "0"


def usage(site, solver):
    [sandbox] = site.row(solver, "e.sandbox_id")
    with site.engine.client() as client:
        [container] = client.containers(filters={"name": sandbox})
        return client.stats(container, stream=False, one_shot=True)


def restart(solver):
    assert solver.post("restart/").json()["state"] == "starting"
    solver.wait_for("active")
    assert succeeds(solver, "ls")


def test_a_fork_bomb(site, promises, solver):
    def bomb():
        tab = typed(solver, "python3 -c 'import os\nwhile 1:\n try: os.fork()\n except OSError: pass' &")
        eventually(lambda: usage(site, solver)["pids_stats"]["current"] >= PROCESSES)
        return tab

    tab = bomb()
    tab.socket.send(b"ls\r")
    tab.until("fork: retry: Resource temporarily unavailable")
    refusal = promises.save_file(solver, "more.txt", "more\n").json()["error"]
    assert "no room for another process" in refusal and "Restart" in refusal
    restart(solver)
    assert promises.save_file(solver, "more.txt", "more\n").ok
    bomb()
    assert promises.submit(solver).ok


def test_a_memory_hog(site, promises, solver):
    tab = typed(solver, "python3 -c 'held = []\nwhile 1: held.append(b\"x\" * 2**20)'")
    tab.until(f"[A program was killed for going past the sandbox's {MEMORY_MB} MB of memory.]")
    assert tab.ask("$?") == "137"
    assert promises.submit(solver).ok


def test_killing_every_process(promises, solver):
    other = solver.terminal(solver.post("terminals/").json()["number"])
    other.ask("ready")
    tab = typed(solver, "kill -9 -1 $$")
    tab.until("The shell ended. Here is a new one.")
    eventually(lambda: solver.get("status/").json()["terminals"] == [1])
    tab.until("# ")
    assert tab.ask("$PWD") == "/testbed"
    assert promises.submit(solver).ok


def test_a_huge_file(promises, solver):
    typed(solver, "cat /dev/zero >huge")
    solver.wait_for("stopped")
    status = solver.get("status/").json()
    assert f"going past its {DISK_MB} MB of disk" in status["reason"]
    assert DISK_MB * MIB < status["disk_bytes"] < (DISK_MB + 1) * MIB
    solver.post("resume/")
    solver.wait_for("active")
    solver.post("submit/")
    eventually(lambda: "Delete some files first" in solver.get("status/").json()["reason"])
    promises.excuse_failures()
    assert succeeds(solver, "rm huge")
    assert promises.submit(solver).ok


def test_endless_output_with_nobody_watching(site, promises, solver):
    tab = typed(solver, "base64 -w 2000 /dev/urandom & echo $! >/tmp/flood; fg")
    tab.until("base64 -w 2000 /dev/urandom\r\n")
    tab.socket.close()
    flood = solver.get("download/", path="/tmp/flood").text.strip()
    recorded = (
        "SELECT total(size) FROM episodes_recordingchunk c JOIN episodes_terminal t ON t.id = c.terminal_id "
        "WHERE t.episode_id = ?"
    )
    eventually(lambda: site.query(recorded, key_of(solver))[0][0] > recording.FULL_BUDGET, 300)

    def printed():
        return int(solver.get("download/", path=f"/proc/{flood}/io").text.split()[3])

    server = psutil.Process(site.process.pid)
    before, so_far = server.memory_info().rss, printed()
    eventually(lambda: printed() > so_far + 100 * MIB, 300)
    assert server.memory_info().rss - before < 40 * MIB
    [episode] = (site.home / "files/recordings").glob(f"{key_of(solver)[:8]}*")
    most = recording.FULL_BUDGET + recording.BUFFER_LIMIT + recording.THIN_BUDGET
    assert sum(file.stat().st_size for file in episode.rglob("*.gz")) < most
    tab = solver.terminal()
    tab.socket.send(b"\x03")
    tab.until("/testbed# ")
    assert tab.ask("$?") == "130"
    assert promises.submit(solver).ok


@pytest.mark.parametrize("way_out", ["save", "restart", "submit", "give-up"])
def test_a_deleted_shell(promises, solver, way_out):
    tab = solver.terminal()
    assert tab.ask("$(rm /bin/bash /bin/sh; test -e /bin/bash || echo gone)") == "gone"
    tab.socket.send(b"exit\r")
    tab.until("[/bin/bash is gone. Restart the sandbox to get it back. Your files are kept.]")
    if way_out == "save":
        assert promises.save_file(solver, "more.txt", "more\n").ok
        tab.until("/testbed# ")
    elif way_out == "restart":
        restart(solver)
        assert succeeds(solver, "/bin/sh -c :")
    else:
        assert (promises.submit(solver) if way_out == "submit" else solver.post("give-up/")).ok
    promises.check()
    solver.post("give-up/")
    assert "/bin/bash was missing, and was put back" in solver.get("").text
