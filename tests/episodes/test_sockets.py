"""The sockets of a real server."""

import json
import time

import psutil
import pytest
from websockets.exceptions import InvalidStatus

from tests.support import folders, rows, toys
from tests.support.console import Console
from tests.support.needs import eventually
from tests.support.solver import Solver, closes, recorded


@pytest.fixture(scope="module")
def server(toy_image, helper_image, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sockets")
    console = Console(folder / "home").migrated()
    tasks = [toys.code_row()]
    console.run(
        "import_tasks", rows.write_dataset(folder, tasks, dict.fromkeys(rows.mapping_for(tasks), toy_image))
    )
    console.run("import_tasks", folders.write_general_dataset(folder / "general", toy_image))
    yield console.serve()
    console.stop()
    assert "Traceback" not in console.log


@pytest.fixture
def solver(server):
    solver = Solver(server, "solver").start("toy-code")
    yield solver
    solver.post("give-up/")


def test_sockets_check_sign_in_origin_and_ownership(server, solver):
    other, outsider = Solver(server, "other"), Solver(server, "outsider")
    outsider.http.cookies.clear()
    strange_origins = ["", "null", "http://example.invalid", f"http://127.0.0.1:{server.port + 1}"]
    for route in ("", "terminals/1/"):
        refused = [(other, None), (outsider, None), *((solver, origin) for origin in strange_origins)]
        for person, origin in refused:
            with (
                pytest.raises(InvalidStatus, match="403"),
                person.socket(route, origin=origin, episode=solver.episode),
            ):
                pass
        with solver.socket(route) as socket:
            assert socket.recv(60)
    for route in ("terminals/2/", "systems/", "nothing/"):
        with pytest.raises(InvalidStatus, match="403"), solver.socket(route):
            pass


@pytest.mark.full
def test_the_systems_socket_is_its_solvers_alone_and_refuses_what_it_cannot_read(server):
    solver, other = Solver(server, "clerk").start(folders.ID), Solver(server, "other")
    for person, origin in ((other, None), (solver, "http://example.invalid")):
        with pytest.raises(InvalidStatus), person.socket("systems/", origin=origin, episode=solver.episode):
            pass
    call = {"type": "call", "key": "k", "system": "ledger", "tool": "list_entries"}
    with solver.socket("systems/") as socket:

        def replies(count):
            return [json.loads(socket.recv(60))["type"] for _ in range(count)]

        assert replies(2) == ["catalogue", "calls"]
        for junk in ("{", json.dumps({**call, "arguments": "[]"})):
            socket.send(junk)
        assert replies(2) == ["refused", "refused"]
        socket.send(json.dumps(call))
        assert replies(2) == ["calls", "called"]
    solver.post("give-up/")


def test_signing_out_closes_an_open_terminal(server):
    person = Solver(server, "leaver").start("toy-code")
    tab = person.terminal()
    tab.until("# ")
    person.http.post(f"{server.url}/sign-out/")
    closes(tab)


def test_the_shell_outlives_exit_and_kill_all_and_bad_messages(solver):
    tab = solver.terminal()
    tab.until("/testbed# ")
    for junk in ["{", '{"type": "resize", "cols": -1, "rows": 1e99}', '{"type": "ack"}']:
        tab.socket.send(junk)
    for line in (b"exit\r", b"kill -9 -1 $$\r"):
        tab.socket.send(line)
        tab.until("Here is a new one")
        tab.until("/testbed# ")
    assert (
        tab.ask("$(shopt -q login_shell; echo $?) $http_proxy $TERM") == "0 http://127.0.0.1:9 xterm-256color"
    )


def test_a_pause_closes_the_terminal_and_nothing_typed_gets_through(solver):
    tab = solver.terminal()
    assert tab.ask("${kept:=yes}") == "yes"
    solver.post("pause/")
    closes(tab)
    with pytest.raises(InvalidStatus):
        solver.terminal()
    solver.post("resume/")
    assert solver.terminal().ask("$kept") == "yes"


def test_output_is_recorded_with_nobody_watching(solver):
    tab = solver.terminal()
    tab.socket.send(b"sleep 1; echo $((6 * 7))-done\r")
    tab.until("sleep 1")
    tab.socket.close()
    eventually(lambda: "42-done" in recorded(solver, "o"))
    assert recorded(solver, "i") == "sleep 1; echo $((6 * 7))-done\r"


def test_an_extra_terminal_closes_with_its_shell_and_takes_its_programs_along(solver):
    first, second = (solver.terminal(solver.post("terminals/").json()["number"]) for _ in range(2))
    assert first.ask("$PWD $http_proxy") == "/testbed http://127.0.0.1:9"
    first.socket.send(b"exit\r")
    eventually(lambda: solver.get("status/").json()["terminals"] == [1, 3])
    main = solver.terminal()
    second.socket.send(b"sleep 600\r")
    eventually(lambda: main.ask("$(pgrep -xc sleep)") == "1")
    assert solver.post("terminals/3/close/").json()["terminals"] == [1]
    eventually(lambda: main.ask("$(pgrep -xc sleep)") == "0")


@pytest.mark.full
def test_a_flood_that_a_tab_never_reads_is_not_held_in_memory(server, solver):
    stalled, tab = solver.terminal(), solver.terminal()
    process = psutil.Process(server.process.pid)
    before = process.memory_info().rss
    stalled.socket.send(b"head -c 200000000 /dev/zero | tr '\\0' y; echo $((6 * 7))-done\r")
    tab.until("42-done")
    assert process.memory_info().rss - before < 100_000_000
    assert tab.ask("still") == "still"


def test_the_shell_and_its_screen_outlive_a_killed_server(server, solver):
    tab = solver.terminal()
    assert tab.ask("${kept:=$((6 * 7))}") == "42"
    eventually(lambda: "<>42" in recorded(solver, "o"))
    server.stop(kill=True)
    server.serve()
    tab = solver.terminal()
    tab.until("<>42</>")
    assert tab.ask("$kept") == "42"


def test_keys_keep_their_order_however_their_frames_are_cut_and_joined(solver):
    """Whole short frames take a shortcut, and the rest of a split frame can look like one."""
    tab = solver.terminal()
    tab.until("# ")
    lookalike = b"\x82\x81\0\0\0\0!"
    tab.socket.send(b"head -1 | od -An -tx1 | tr -d ' \\n'; echo .$((6 * 7))\r")
    tab.until("7))\r\n")

    def frame(data, first=0x82):
        return bytes((first, 0x80 | len(data))) + bytes(4) + data

    split = frame(lookalike)
    for piece in (
        frame(b"a"),
        frame(b"b") + frame(b"c"),
        split[:6],
        split[6:],
        frame(b"d", 0x02),
        frame(b"\r", 0x80),
    ):
        tab.socket.socket.sendall(piece)
        time.sleep(0.05)
    assert tab.until(".42").endswith((b"abc" + lookalike + b"d\n").hex())
