"""Keystroke echo and throughput of the real server, beside ttyd over `docker exec` in the same container."""

import json
import os
import shutil
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

from apps.sandboxes.engine import connection
from benchmarks.results import AT_LEAST, AT_MOST, Result, result
from benchmarks.wire import Ours, Ttyd, Wire
from tests.support.console import Console
from tests.support.engine import remove_what_was_made
from tests.support.needs import eventually, free_port
from tests.support.solver import Solver

TASK = "sample-code-slugify"
ECHO_ROUNDS, KEYS_PER_ROUND, KEY_GAP_SECONDS = 20, 50, 0.02
# Together these stay under a recording's budget, so every byte that is timed is also recorded.
STREAM_ROUNDS, STREAM_LINES, LINE_LENGTH = 5, 150_000, 76

Terminal = Ours | Ttyd


def echo() -> list[Result]:
    with _terminals() as (solver, *terminals):
        times: list[list[float]] = [[], []]
        for _ in range(ECHO_ROUNDS):
            for terminal, taken in zip(terminals, times, strict=True):
                taken += [_keystroke(terminal) for _ in range(KEYS_PER_ROUND)]
                run(terminal, b"\x15true")
        _require_recorded(solver, "x", ECHO_ROUNDS * KEYS_PER_ROUND)
    ours, theirs = (statistics.median(taken) * 1000 for taken in times)
    slow = [statistics.quantiles(taken, n=100)[98] * 1000 for taken in times]
    detail = f"median {ours:.2f} ms, ttyd {theirs:.2f} ms; p99 {slow[0]:.2f} ms, ttyd {slow[1]:.2f} ms"
    return [result("echo", ours / theirs, AT_MOST, 1.5, "× ttyd", detail)]


def throughput() -> list[Result]:
    size = STREAM_LINES * (LINE_LENGTH + 2)
    with _terminals() as (solver, *terminals):
        run(
            terminals[0],
            b"head -c %d /dev/urandom | base64 > /tmp/text" % (STREAM_LINES * LINE_LENGTH * 3 // 4),
        )
        rates: list[list[float]] = [[], []]
        for _ in range(STREAM_ROUNDS):
            for terminal, measured in zip(terminals, rates, strict=True):
                began = time.perf_counter()
                received = run(terminal, b"cat /tmp/text")
                measured.append(size / (time.perf_counter() - began) / 1e6)
                if received < size:
                    raise RuntimeError(f"Only {received} of {size} bytes arrived.")
                time.sleep(1.5)  # the end of our recording must not be stored on ttyd's time
        _require_recorded(solver, "\n", STREAM_ROUNDS * STREAM_LINES)
    ours, theirs = map(statistics.median, rates)
    detail = f"{ours:.1f} MB/s, ttyd {theirs:.1f} MB/s"
    return [result("throughput", ours / theirs, AT_LEAST, 1.0, "× ttyd", detail)]


def _keystroke(terminal: Terminal) -> float:
    time.sleep(KEY_GAP_SECONDS)
    began = time.perf_counter()
    terminal.type(b"x")
    while b"x" not in terminal.read():
        pass
    return time.perf_counter() - began


def run(terminal: Terminal, command: bytes) -> int:
    """Run a command, wait for the next prompt, and return how many bytes came."""
    terminal.type(command + b"; echo -$((6 * 7))-\r")
    received, tail = 0, b""
    while not tail.partition(b"-42-")[2].endswith(b"# "):
        data = terminal.read()
        received += len(data)
        tail = (tail + data[-300:])[-300:]
    return received


def recorded(solver: Solver, kind: str) -> str:
    events = map(json.loads, solver.get("terminals/1/recording.cast").content.split(b"\n")[1:-1])
    return "".join(data for _, each, data in events if each == kind)


def _require_recorded(solver: Solver, text: str, times: int) -> None:
    eventually(lambda: recorded(solver, "o").count(text) >= times)


@contextmanager
def _terminals() -> Iterator[tuple[Solver, Terminal, Terminal]]:
    ttyd = _find_ttyd()
    with tempfile.TemporaryDirectory() as folder:
        console = Console(Path(folder, "home"))
        console.run("setup")
        peer = None
        try:
            solver = Solver(console.serve(), "bench").start(TASK)
            with connection.engine() as client:
                [container] = client.containers(filters={"label": f"mimo-console.home={console.home}"})
            port = free_port()
            shell = ["docker", "exec", "-it", "-w", "/testbed", container["Id"], "bash", "-l"]
            peer = subprocess.Popen(
                [ttyd, "--writable", "--interface", "127.0.0.1", "--port", str(port), *shell],
                env={**os.environ, "DOCKER_HOST": connection.address().url},
                stderr=subprocess.DEVNULL,
            )
            eventually(lambda: _listens(port))
            ours = Ours(Wire(console.port, f"/ws{solver.episode}terminals/1/", solver.cookie))
            theirs = Ttyd(Wire(port, "/ws", subprotocol="tty"))
            time.sleep(2)
            for terminal in (ours, theirs):
                run(terminal, b"true")
            yield solver, ours, theirs
        finally:
            if peer:
                peer.terminate()
            console.stop()
            with connection.engine() as client:
                remove_what_was_made(client, [folder])


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _find_ttyd() -> str:
    prefix = settings.MIMO_CACHE_DIR / "ttyd"
    if found := shutil.which("ttyd") or shutil.which("ttyd", path=prefix / "bin"):
        return found
    if not shutil.which("micromamba"):
        raise SystemExit(
            "This benchmark needs ttyd on the PATH, or micromamba to install it from conda-forge."
        )
    subprocess.run(
        ["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "ttyd"], check=True, stdout=2
    )
    return str(prefix / "bin" / "ttyd")
