"""Importing and searching 46,000 tasks, through the real command and the real server."""

import atexit
import base64
import functools
import itertools
import json
import math
import multiprocessing
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet
import requests

from benchmarks.results import UNDER, CannotRun, Result, result
from tests.support import rows
from tests.support.backends import Postgres
from tests.support.console import Console
from tests.support.needs import ROOT

TASKS = 46_000
EPISODES = 500  # of the person who searches
MIX = {"code": 2602, "terminal": 64, "general": 925, "music": 1000}  # as in the dataset
SAMPLES = ROOT.parent / "shared" / "dataset" / "samples"
TYPED = [
    "unsigned integer",
    "the database url",
    "format-code-task-001647",
    "piano in E major",
    "approval memo",
]
TYPED += ["供应链", "处置事项", "验收 证据", "琵琶曲", "创作一首", "no such words anywhere"]
FILTERS = [{}, {"family": "code"}, {"status": "untried", "split": "train"}, {"language": "zh"}]
AS_TYPED = {"HX-Request": "true", "HX-Target": "catalogue"}

Row = dict[str, Any]


class Multiplier:
    """Real rows, stretched to the dataset's sizes and made distinct with words from a large vocabulary."""

    def __init__(self) -> None:
        self.random = random.Random(0)
        letters = "etaoinshrdlucmfgpbvy"
        self.words = [
            "".join(self.random.choices(letters, k=self.random.randint(3, 11))) for _ in range(200_000)
        ]
        self.han = ["".join(chr(0x4E00 + self.random.randrange(3000)) for _ in "ab") for _ in self.words]
        self.zipf = list(itertools.accumulate(1 / rank for rank in range(1, len(self.words) + 1)))
        code = [json.loads(path.read_bytes()) for path in sorted(SAMPLES.glob("code/*.json"))]
        self.code_rows = [json.loads(row["extra_info"]["instance_json"]) for row in code]
        self.terminal_row = json.loads(next(SAMPLES.glob("general/*/instance.abridged.json")).read_bytes())
        self.briefs = [path.read_text("utf-8") for path in sorted(SAMPLES.glob("general/*/instruction.md"))]
        self.music_rows = list(map(json.loads, (SAMPLES / "music/briefs.jsonl").read_bytes().splitlines()))

    def size(self, median: int, spread: float, largest: int) -> int:
        return min(int(self.random.lognormvariate(math.log(median), spread)), largest)

    def text(self, real: str, length: int) -> str:
        """The start of a real text, then new words up to the length."""
        start = real[: max(length * 2 // 3, 60)]
        chinese = len(real.encode()) > 2 * len(real)
        count = max(length - len(start), 40) // (2 if chinese else 8)
        words = self.random.choices(self.han if chinese else self.words, cum_weights=self.zipf, k=count)
        return f"{start}\n\n{('' if chinese else ' ').join(words)}"

    def code(self, number: int) -> Row:
        real = self.code_rows[number % len(self.code_rows)]
        size = self.size(5305, 1.2, 891_656)
        filler = base64.encodebytes(self.random.randbytes(max(size - len(real["test_patch"]), 9) * 3 // 4))
        patch = rows.new_file_patch("mimo_build_env.tar.gz.b64", filler.decode()) + real["test_patch"]
        brief = self.text(real["problem_statement"], self.size(1604, 0.8, 58_653))
        return rows.code_row(f"format-code-task-{number:06}", brief, test_patch=patch)

    def terminal(self, number: int) -> Row:
        files = {path: self.random.randbytes(5000) for path in json.loads(self.terminal_row["tests_files"])}
        brief = self.text(self.terminal_row["problem_statement"], 1500)
        category = self.random.choice(["Software", "ML", "Security", "Operations", "Science", "Media"])
        return rows.terminal_row(f"candidate-{number:04}-{category.lower()}", brief, files, category=category)

    def general(self, number: int) -> Row:
        language, median = [("en", 1600), ("zh", 400)][number % 2]
        brief = self.text(self.briefs[number % 2], self.size(median, 0.4, 3136))
        return rows.general_row(f"s3k_{number:04}_industry_{number // 2 % 16}_{language}_t2_rl_001", brief)

    def music(self, number: int) -> Row:
        real = self.music_rows[number % len(self.music_rows)]
        info = {name: value for name, value in real["extra_info"].items() if name != "src_id"}
        if number % 2:
            return rows.music_row(
                f"gK-{number:05}", self.text(real["prompt"][0]["content"], 1100)[:800], **info
            )
        # Synthetic: no whole Chinese brief is public.
        opening = f"创作一首E小调、{info['bpm']} BPM、{info['meter']}拍的{info['tag']}，篇幅三十二小节。"
        brief = opening + "".join(self.random.choices(self.han, cum_weights=self.zipf, k=120))
        return rows.music_row(f"gK-{number:05}", brief, **{**info, "lang": "zh"})

    def all_rows(self) -> Iterator[Row]:
        counts = {family: TASKS * share // sum(MIX.values()) for family, share in MIX.items()}
        counts["code"] += TASKS - sum(counts.values())
        for family, count in counts.items():
            yield from map(getattr(self, family), range(count))


def _write_dataset(folder: Path) -> None:
    rows.write_dataset(folder, Multiplier().all_rows())


@functools.cache
def _dataset() -> Path:
    if not SAMPLES.is_dir():
        raise CannotRun("It needs the real rows in ../shared/dataset/samples.")
    folder = Path(tempfile.mkdtemp(prefix="mimo-bench-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    # In a process of its own, because a child's peak memory starts from its parent's.
    writer = multiprocessing.get_context("spawn").Process(target=_write_dataset, args=[folder / "dataset"])
    writer.start()
    writer.join()
    return folder / "dataset"


@functools.cache
def _imported(database_url: str = "") -> tuple[Console, float, float, float]:
    """The installation, and the import's seconds, CPU seconds and peak megabytes."""
    home = _dataset().with_name("postgres-home" if database_url else "home")
    console = Console(home, DATABASE_URL=database_url, REDIS_URL="")
    console.run("tasks")
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        command = [*console.command, "import_tasks", str(_dataset())]
        process = subprocess.Popen(command, env=console.environment, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        said = output.read()
    if status or f"{TASKS:,} added" not in said:
        raise SystemExit(f"The import did not add every task:\n{said}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return console, seconds, usage.ru_utime + usage.ru_stime, peak


def import_speed() -> list[Result]:
    _, seconds, cpu, peak = _imported()
    files = _dataset().rglob("*.parquet")
    size = sum(pyarrow.parquet.read_metadata(path).row_group(0).total_byte_size for path in files)
    detail = f"{TASKS:,} tasks, {size / 1e6:.0f} MB of rows"
    return [
        result("import-time", seconds, UNDER, 30, "s", f"{detail}; {cpu:.1f} s of CPU"),
        result("import-memory", peak, UNDER, 500, "MB", f"{detail}; peak resident size"),
    ]


def search_speed() -> list[Result]:
    return [_search("search", _imported()[0])]


def postgres_search_speed() -> list[Result]:
    server = Postgres(fsync=True).start()
    try:
        console, seconds, _, _ = _imported(server.new_database())
        return [_search("search-postgres", console, f", imported in {seconds:.0f} s")]
    finally:
        server.remove()


def _search(name: str, console: Console, remark: str = "") -> Result:
    """Each query is typed a character at a time, with its facet counts, as the page asks for it."""
    console.serve()
    try:
        session = _signed_in(console)
        times: dict[str, list[float]] = {"English": [], "Chinese": []}
        for text, chosen in itertools.product(TYPED, FILTERS):
            for length in range(len(text) + 1):
                start = time.perf_counter()
                reply = session.get(f"{console.url}/tasks/", params={"q": text[:length], **chosen})
                times["English" if text.isascii() else "Chinese"].append(1000 * (time.perf_counter() - start))
                expected = not chosen and text != TYPED[-1]
                if 'id="task-count"' not in reply.text or (expected and "task-title" not in reply.text):
                    raise SystemExit(f"The search for {text[:length]!r} failed or found nothing.")
    finally:
        console.stop()
    p95 = {language: statistics.quantiles(each, n=20)[-1] for language, each in times.items()}
    detail = "; ".join(
        f"{language} median {statistics.median(each):.0f} ms, p95 {p95[language]:.0f} ms of {len(each)}"
        for language, each in times.items()
    )
    queries = _inside(console, "count_queries").strip()
    detail = f"{TASKS:,} tasks{remark}; {detail}; {queries} queries"
    return result(name, max(p95.values()), UNDER, 100, "ms", detail)


def _inside(console: Console, function: str) -> str:
    code = f"from benchmarks.catalogue import {function}; {function}()"
    return console.run("shell", "--no-imports", "--command", code).stdout


def count_queries() -> None:
    """Runs in the installation. A search makes as many whether it finds one task or thousands."""
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from apps.accounts.models import User

    client = Client(headers={"Host": "localhost", **AS_TYPED})
    client.force_login(User.objects.get(username="benchmark"))
    client.get("/tasks/")  # reads the roster
    finding, others = set(), set()
    for text, chosen in itertools.product([*TYPED, "", "the", "创"], FILTERS):
        with CaptureQueriesContext(connection) as queries:
            page = client.get("/tasks/", {"q": text, **chosen}).text
        reads = sum(query["sql"].startswith("SELECT") for query in queries)  # not the note of a visit
        (finding if text and "task-title" in page else others).add(reads)
    if len(finding) != 1 or max(others) > max(finding):
        raise SystemExit(f"The number of queries is not constant: {sorted(finding)} and {sorted(others)}.")
    print(max(finding))


def add_episodes() -> None:
    """Runs in the installation, so that "My status" has something to count."""
    from apps.accounts.models import User
    from apps.episodes.models import Episode, State
    from apps.tasks.models import Task

    solver = User.objects.get(username="benchmark")
    ended = {"state": State.GIVEN_UP, "ended_at": solver.date_joined}
    Episode.objects.bulk_create(
        Episode(solver=solver, task=task, revision_id=task.revision_id, **ended)
        for task in Task.objects.order_by("revision")[:EPISODES]
    )


def _signed_in(console: Console) -> requests.Session:
    session = requests.Session()
    session.trust_env = False
    session.get(console.link("benchmark"))
    _inside(console, "add_episodes")
    session.headers.update(AS_TYPED)
    return session
