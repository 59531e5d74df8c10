import time

import pytest

from apps.jobs.errors import Cancelled
from apps.sandboxes import scratch
from apps.sandboxes.box import MIB, Entry, Limits
from apps.sandboxes.errors import NotRunning, SandboxError

SMALL = Limits(cpus=1, memory_mb=64, disk_mb=8, processes=64)


def sh(box, line, **options):
    return box.run(["bash", "-c", line], **options)


def test_a_command_gives_its_streams_and_exit_code(box):
    result = sh(box, 'echo "$PWD $A"; echo bad >&2; exit 3', cwd="/app", env={"A": "b"})
    assert (result.exit_code, result.output, result.errors) == (3, b"/app b\n", b"bad\n")


def test_a_command_has_no_terminal_and_no_input(box):
    assert sh(box, "[ ! -t 0 ] && [ ! -t 1 ] && cat").ok


def test_large_input_comes_back_byte_for_byte(box):
    data = bytes(range(256)) * 40_000
    assert box.run(["cat"], stdin=data, limit=len(data)).output == data


def test_input_that_is_never_read_is_no_error(box):
    assert sh(box, "exit 4", stdin=b"x" * 20 * MIB).exit_code == 4


def test_only_the_end_of_long_output_is_kept(box):
    result = sh(box, "head -c 5000000 /dev/zero; echo end", limit=10)
    assert (result.output, result.dropped) == (b"\0" * 6 + b"end\n", 4_999_994)


@pytest.mark.parametrize("line", ["sleep 600", "yes", "exec >&- 2>&-; sleep 600"])
def test_running_out_of_time_is_not_an_exit_code(box, line):
    assert sh(box, line, timeout=0.5).exit_code is None


def test_a_child_that_keeps_the_output_open_does_not_hold_the_command(box):
    result = sh(box, "sleep 600 & echo done", timeout=60)
    assert (result.exit_code, result.output) == (0, b"done\n")


def test_a_program_that_cannot_start_is_an_error_and_not_an_exit_code(box):
    with pytest.raises(SandboxError, match="could not start"):
        box.run(["/no/such/program"])


def test_a_container_outlives_kill_all(box):
    sh(box, "kill -9 -1")
    assert sh(box, "true").ok


def test_a_stopped_container_says_so(box):
    box.stop()
    with pytest.raises(NotRunning):
        sh(box, "true")


def test_entries_are_read_without_the_containers_programs(box):
    sh(box, "cd /app; printf abc > f; chmod 640 f; ln -s /etc/passwd l; mkfifo p; rm /usr/bin/{cat,tar,bash}")
    assert box.entry("/app/f") == Entry("file", 0o640, 3, b"abc")
    assert box.entry("/app/f", limit=2) == Entry("file", 0o640, 3, None)
    assert box.entry("/app/l").content == b"/etc/passwd"
    assert [box.entry(path).kind for path in ("/app/l", "/app/p", "/app")] == ["link", "other", "folder"]
    assert box.entry("/app/absent") is None
    assert box.entry("/app/f/below") is None


def test_a_loop_of_links_is_a_link_and_no_error(box):
    sh(box, "ln -s loop /app/loop")
    assert [box.entry(path).kind for path in ("/app/loop", "/app/loop/below")] == ["link", "link"]


def test_a_replaced_folder_holds_only_the_new_files_even_if_it_was_a_link(box):
    sh(box, "rm -r /logs/verifier; ln -s /app /logs/verifier")
    box.replace_folder("/tests", {"a/b/c.bin": b"\xff", "test.sh": b""})
    box.replace_folder("/logs/verifier", {})
    listed = sh(box, "find /tests /logs /app -printf '%y %p\\n' | sort -k2").output.decode().splitlines()
    assert listed == [
        "d /app", "f /app/calc.py", "d /logs", "d /logs/verifier",
        "d /tests", "d /tests/a", "d /tests/a/b", "f /tests/a/b/c.bin", "f /tests/test.sh",
    ]  # fmt: skip


def test_the_limits_hold(toy_image, transactional_db):
    with scratch.scratch(toy_image, SMALL) as box:
        assert not sh(box, "head -c 9000000 /dev/zero > /big; status=$?; rm /big; exit $status").ok
        assert not box.run(["python3", "-c", "b'x' * 200_000_000"]).ok
        assert b"BlockingIOError" in box.run(["python3", "-c", FORK_100]).errors


FORK_100 = "import subprocess\n[subprocess.Popen(['sleep', '0.7']) for _ in range(100)]"


def test_a_throwaway_container_that_outgrows_its_disk_is_stopped(toy_image, transactional_db, monkeypatch):
    monkeypatch.setattr(scratch, "WATCH_SECONDS", 0.2)
    with pytest.raises(SandboxError, match="disk limit of 8 MB"), scratch.scratch(toy_image, SMALL) as box:
        sh(box, "for i in 1 2 3; do head -c 5000000 /dev/zero > /f$i; done; sleep 50")
    assert box.status() == "missing"


def test_cancelling_ends_a_running_command(toy_image, transactional_db, monkeypatch):
    monkeypatch.setattr(scratch, "WATCH_SECONDS", 0.2)
    wanted_until = [float("inf")]

    def heartbeat():
        if time.monotonic() > wanted_until[0]:
            raise Cancelled

    with pytest.raises(Cancelled), scratch.scratch(toy_image, SMALL, heartbeat=heartbeat) as box:
        wanted_until[0] = time.monotonic()
        sh(box, "sleep 50")
