"""Keystroke echo with 50 solvers typing, while another terminal floods and two grades run."""

import heapq
import json
import multiprocessing
import operator
import random
import re
import select
import selectors
import statistics
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import django

from apps.sandboxes import local_images
from apps.sandboxes.engine import connection, private
from benchmarks.results import UNDER, Result, result
from benchmarks.terminal import recorded, run
from benchmarks.wire import Ours, Wire
from tests.support import rows, toys
from tests.support.console import Console
from tests.support.engine import remove_what_was_made
from tests.support.needs import eventually
from tests.support.solver import Solver

TYPISTS, KEY_GAP_SECONDS = 50, 0.2
SECONDS, BACKLOG_SECONDS = 30, 15
KEY = "Z"  # which is in no prompt
TARGET_MS, TARGET_MB = 50, 400
# Each grade runs its tests over and over for a while, so grades also begin and end as keys are timed.
TEST_SECONDS, SUBMISSIONS = 15, 12
RUNNER = f"bash -c 'while python3 -m pytest || exit; [ $SECONDS -lt {TEST_SECONDS} ]; do :; done'"
FLOOD = b"yes " + b"y" * 76
LEAST_FLOOD = 1e6  # bytes in every second
LEAST_GRADING = 0.95  # of the time with both grades running; the rest is between one job and the next
LOOK_SECONDS = 0.1


@dataclass(frozen=True)
class Spell:
    times: list[float]  # of each key's echo, in milliseconds
    typed: list[int]  # by each typist
    rates: list[int]  # of the flood, in each second
    grading: float  # the part of the time in which two grades ran

    @property
    def p99(self) -> float:
        return statistics.quantiles(self.times, n=100)[98]


def echo_under_load() -> list[Result]:
    """The first spell has more than the target's load: the engine also exports a backlog of submissions."""
    spawn = multiprocessing.get_context("spawn")
    with (
        _crowd() as (console, typists, flooders, authors),
        ProcessPoolExecutor(2, spawn, django.setup) as others,
    ):
        terminals = [_terminal(typist) for typist in typists]
        pages = [Wire(console.port, f"/ws{typist.episode}", typist.cookie) for typist in typists]
        list(others.map(_warm_up, range(2)))

        def spell(flooder: Solver, seconds: int) -> Spell:
            start = time.monotonic() + 1
            flood = others.submit(_flood, console.port, flooder.episode, flooder.cookie, start, seconds)
            grading = others.submit(_watch_grades, console.home, start, seconds)
            return Spell(*_type(terminals, pages, start, seconds), flood.result(), grading.result())

        def archives() -> dict[str, int]:
            # A socket that is not read answers no ping, and is closed.
            for wire in select.select([*pages, *(terminal.wire for terminal in terminals)], [], [], 0)[0]:
                wire.arrived()
            return _jobs(console, "archive_snapshot")

        with ThreadPoolExecutor(len(authors)) as pool:
            list(pool.map(lambda author: author.post("submit/").raise_for_status(), authors))
        eventually(lambda: archives().get("running"), 300)
        backlog = spell(flooders[0], BACKLOG_SECONDS)
        eventually(lambda: archives() == {"done": SUBMISSIONS}, 300)
        load = spell(flooders[1], SECONDS)
        _require(min(load.rates) >= LEAST_FLOOD, f"The flood fell to {min(load.rates):,} bytes a second.")
        _require(load.grading >= LEAST_GRADING, f"Two grades ran for only {load.grading:.0%} of the time.")
        rewards = eventually(lambda: console.query("SELECT reward FROM grading_grade"), 300)
        _require(set(rewards) == {(1.0,)}, f"The grades' tests did not all pass: {rewards}")
        megabytes = _peak_memory(console) / 1e6
        _require_recorded(typists, list(map(operator.add, backlog.typed, load.typed)), flooders[1])
    detail = (
        f"server {megabytes:.0f} MB at its peak (under {TARGET_MB}); {len(load.times):,} keys, median "
        f"{statistics.median(load.times):.1f} ms, worst {max(load.times):.0f} ms; "
        f"flood {statistics.mean(load.rates) / 1e6:.1f} MB/s; two grades ran {load.grading:.0%} of the time; "
        f"p99 {backlog.p99:.0f} ms while {SUBMISSIONS} submissions are archived as well"
    )
    line = result("echo-under-load", load.p99, UNDER, TARGET_MS, "ms at p99", detail)
    line["met"] &= megabytes < TARGET_MB
    return [{**line, "memory_mb": round(megabytes), "memory_target_mb": TARGET_MB}]


def _warm_up(number: int) -> None:
    """Starting a process and importing this module are no part of the load."""
    time.sleep(2)


def _type(
    terminals: list[Ours], pages: list[Wire], start: float, seconds: int
) -> tuple[list[float], list[int]]:
    """Keys go out on time whether or not the last came back, so a stall counts for all that it delays."""
    chance = random.Random(0)
    due = sorted((start + chance.uniform(0, KEY_GAP_SECONDS), n) for n in range(len(terminals)))
    awaited: list[deque[float]] = [deque() for _ in terminals]
    times: list[float] = []
    typed = [0] * len(terminals)
    with selectors.DefaultSelector() as selector:
        for n, terminal in enumerate(terminals):
            selector.register(terminal.wire, selectors.EVENT_READ, (terminal.wire, awaited[n]))
        for page in pages:
            selector.register(page, selectors.EVENT_READ, (page, deque()))
        while due or any(awaited):
            _require(time.monotonic() < start + seconds + 60, "Some keys never came back.")
            for key, _ in selector.select(max(due[0][0] - time.monotonic(), 0) if due else 1):
                wire, sent = key.data
                for _ in range(wire.arrived().count(KEY.encode())):
                    times.append((time.monotonic() - sent.popleft()) * 1000)
            while due and due[0][0] <= time.monotonic():
                at, n = heapq.heappop(due)
                typed[n] += 1
                awaited[n].append(time.monotonic())
                terminals[n].type(KEY.encode())
                if (at := at + chance.uniform(0.5, 1.5) * KEY_GAP_SECONDS) < start + seconds:
                    heapq.heappush(due, (at, n))
    return times, typed


def _flood(port: int, episode: str, cookie: str, start: float, seconds: int) -> list[int]:
    """How many bytes its tab received in each second."""
    terminal = Ours(Wire(port, f"/ws{episode}terminals/1/", cookie))
    time.sleep(max(start - time.monotonic(), 0))
    terminal.type(FLOOD + b"\r")
    rates = [0] * seconds
    while (elapsed := time.monotonic() - start) < seconds:
        rates[int(elapsed)] += len(terminal.read())
    terminal.type(b"\x03")
    while b"^C" not in (data := terminal.read()) and b"# " not in data:
        pass
    return rates


def _watch_grades(home: Path, start: float, seconds: int) -> float:
    console = Console(home)
    time.sleep(max(start - time.monotonic(), 0))
    both = []
    while time.monotonic() < start + seconds:
        both.append(_jobs(console, "grade").get("running") == 2)
        time.sleep(LOOK_SECONDS)
    return statistics.fmean(both)


def _jobs(console: Console, kind: str) -> dict[str, int]:
    return dict(console.query("SELECT state, count(*) FROM jobs_job WHERE kind = ? GROUP BY state", kind))


def _require_recorded(typists: list[Solver], typed: list[int], flooder: Solver) -> None:
    def complete() -> bool:
        pairs = zip(typists, typed, strict=True)
        return all(recorded(typist, kind).count(KEY) == count for typist, count in pairs for kind in "io")

    eventually(complete)
    lines = flooder.get("terminals/1/recording.cast", thin=1).content.split(b"\n")[1:-1]
    flooded = {int(at) for at, _, data in map(json.loads, lines) if "y" * 76 in data}
    _require(len(flooded) >= SECONDS * 0.9, f"Only {len(flooded)} seconds of the flood were recorded.")


def _peak_memory(console: Console) -> int:
    status = Path(f"/proc/{console.process.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) * 1024


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise RuntimeError(otherwise)


def _terminal(solver: Solver) -> Ours:
    terminal = Ours(Wire(solver.console.port, f"/ws{solver.episode}terminals/1/", solver.cookie))
    # Bash would draw a line that wraps again.
    terminal.wire.send(json.dumps({"type": "resize", "cols": 400, "rows": 40}))
    run(terminal, b"true")
    return terminal


@contextmanager
def _crowd() -> Iterator[tuple[Console, list[Solver], list[Solver], list[Solver]]]:
    """Everybody has a sandbox of their own. The authors have solved their task, and not yet submitted."""
    private.ensure_running(create=True)
    local_images.ensure_base()
    local_images.ensure_built(toys.IMAGE, Path(toys.__file__).with_name("toy"))
    people = TYPISTS + 2 + SUBMISSIONS
    with tempfile.TemporaryDirectory() as folder:
        console = Console(Path(folder, "home"), MIMO_MAX_SANDBOXES=str(people), MIMO_GRADING_WORKERS="2")
        tasks = [toys.code_row(RUNNER)]
        dataset = rows.write_dataset(Path(folder), tasks, dict.fromkeys(rows.mapping_for(tasks), toys.IMAGE))
        signing_in = [["sign_in_link", f"person-{n}", "--url", console.url] for n in range(people)]
        _, *links = console.commands(["import_tasks", dataset], *signing_in)
        try:
            # In a session of its own, as a service is. Linux shares out time by session.
            console.command = ["setsid", *console.command]
            console.serve()
            with ThreadPoolExecutor(4) as pool:
                solvers = list(pool.map(lambda link: Solver(console, link=link).start("toy-code"), links))
            for author in (authors := solvers[TYPISTS + 2 :]):
                run(terminal := _terminal(author), toys.FIX.encode())
                terminal.wire.close()
            yield console, solvers[:TYPISTS], solvers[TYPISTS : TYPISTS + 2], authors
        finally:
            console.stop()
            with connection.engine() as client:
                remove_what_was_made(client, [folder])
