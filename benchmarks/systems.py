"""Starting a sandbox with many systems, and a tool call beside a one-shot official `mcp` client."""

import json
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command

from apps.episodes import headless
from apps.episodes.models import Episode
from apps.episodes.systems import mcp_call
from apps.sandboxes import helper_image, live, systems
from apps.sandboxes.engine import connection, private
from apps.tasks.models import Task
from benchmarks.results import AT_MOST, Result, result
from tests.support.engine import remove_what_was_made
from tests.support.folders import make_general_task
from tests.support.needs import ROOT

FEW, MANY, TOOLS = 3, 17, 12  # the dataset's smallest and largest tasks
START_ROUNDS = 15
CALL_ROUNDS, CALLS_PER_ROUND = 10, 20
PAGE = 50
CLIENT = ROOT / "tests/systems/official_client.py"

HEADER = """\
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Optional

DATABASE = Path(__file__).resolve().parent.parent / "system" / Path(__file__).stem / "state.db"
"""
# Arguments of each kind that the host types differently: annotated, tested in the body, and by default.
TOOL = '''

def find_{number}(owner: str = None, status: Optional[str] = None, least: float = None, newest=False,
           limit=50, offset: int = 0) -> dict:
    """Find records of kind {number}.

    Args:
        owner: Only this person's records.
        status: Only records in this state.
        least: The smallest amount.
        newest: Whether the latest come first.
        limit: The size of a page, from 1 to 200.
        offset: How many records to skip.

    Returns:
        items, and the total before paging.
    """
    if isinstance(limit, bool) or not isinstance(limit, int) or not 1 <= limit <= 200:
        raise ValueError("limit must be an integer from 1 to 200")
    tests = [("owner = ?", owner), ("status = ?", status), ("amount >= ?", least), ("? = 1", 1)]
    where = " AND ".join(test for test, value in tests if value is not None)
    values = [value for _, value in tests if value is not None]
    order = "DESC" if newest else "ASC"
    with closing(sqlite3.connect(DATABASE)) as db:
        db.row_factory = sqlite3.Row
        total = db.execute(f"SELECT count(*) FROM records WHERE {{where}}", values).fetchone()[0]
        query = f"SELECT * FROM records WHERE {{where}} ORDER BY id {{order}} LIMIT ? OFFSET ?"
        return {{"items": [dict(row) for row in db.execute(query, [*values, limit, offset])], "total": total}}
'''
MODULE = HEADER + "".join(TOOL.format(number=number) for number in range(TOOLS))
SQL = """
CREATE TABLE records (id INTEGER PRIMARY KEY, owner TEXT, status TEXT, amount REAL, memo TEXT);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)
INSERT INTO records SELECT i, 'owner ' || (i % 20), 'open', i * 1.25, printf('%.80c', 'm') FROM n;
"""


def start_speed() -> list[Result]:
    times: dict[int, list[float]] = {FEW: [], MANY: []}
    with _tasks(FEW, MANY) as tasks:
        for _ in range(1 + START_ROUNDS):
            for count, task in zip(times, tasks, strict=True):
                began = time.perf_counter()
                with _episode(task) as episode:
                    names = episode.sandbox.folder.ports
                    listed = [len(mcp_call(episode, name, "__list__", {})["result"]) for name in names]
                    times[count].append(time.perf_counter() - began)
                if listed != [TOOLS] * count:
                    raise RuntimeError(f"Of {count} systems, not all listed {TOOLS} tools: {listed}")
    # The first round stores the folder and prepares the image, which happens once for a task.
    few, many = (statistics.median(taken[1:]) for taken in times.values())
    detail = f"median {many:.2f} s with {MANY} systems, {few:.2f} s with {FEW}"
    return [result("systems-start", many / few, AT_MOST, 1.5, f"× {FEW} systems", detail)]


def call_speed() -> list[Result]:
    system, tool, arguments = "system_00", "find_0", {"owner": "owner 7", "limit": PAGE}
    ours, theirs = [], []
    with _tasks(FEW) as [task], _episode(task) as episode:
        port = episode.sandbox.folder.ports[system]
        one_shot = ["python3", "-c", CLIENT.read_text(), str(port), json.dumps([[tool, arguments]])]
        for _ in range(CALL_ROUNDS):
            ran = live.container_of(episode.sandbox).run(one_shot)
            theirs.append(ran.seconds)
            expected = json.loads(json.loads(ran.output)["content"][0]["text"])
            for _ in range(CALLS_PER_ROUND):
                began = time.perf_counter()
                call = mcp_call(episode, system, tool, arguments)
                ours.append(time.perf_counter() - began)
                if call["result"] != expected or len(expected["items"]) != PAGE:
                    raise RuntimeError("The two clients did not get the same full page.")
        if len(list(systems.logged_calls(episode.sandbox, 0))) != len(ours) + len(theirs):
            raise RuntimeError("Not every call was logged.")
    our_median, their_median = statistics.median(ours) * 1000, statistics.median(theirs) * 1000
    slow = statistics.quantiles(ours, n=20)[-1] * 1000
    detail = f"median {our_median:.1f} ms, p95 {slow:.1f} ms; one-shot client {their_median:.0f} ms"
    return [result("tool-call", our_median / their_median, AT_MOST, 0.05, "× one-shot", detail)]


@contextmanager
def _tasks(*counts: int) -> Iterator[list[Task]]:
    call_command("migrate", verbosity=0)
    private.ensure_running(create=True)
    helper_image.ensure()
    with tempfile.TemporaryDirectory() as folder:
        try:
            yield [
                make_general_task(
                    Path(folder),
                    helper_image.TAG,
                    f"s3k_{count:04}_finance_insurance_en_t1_rl_001",
                    systems={f"system_{number:02}": (MODULE, SQL) for number in range(count)},
                )
                for count in counts
            ]
        finally:
            with connection.engine() as client:
                remove_what_was_made(client, [settings.MIMO_HOME])


@contextmanager
def _episode(task: Task) -> Iterator[Episode]:
    episode = headless.begin(task)
    try:
        yield episode
    finally:
        headless.end(episode)
