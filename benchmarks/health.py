"""The task-health page, once all 46,000 tasks have been audited and some have been tried and decided."""

import random
import statistics
import time
from collections.abc import Iterator

import requests
from django.db import connection, transaction
from django.utils import timezone

from apps.accounts.models import User
from apps.grading import versions
from apps.lab.auditing.catalogue import PLANS
from apps.lab.health.deciding import decide
from apps.lab.models import Audit, Code, Finding, ProbeRun, TaskAudit
from apps.tasks.models import Family, Task
from benchmarks.catalogue import TASKS, _imported
from benchmarks.results import UNDER, Result, result
from tests.support.attempts import attempt

DEFECTIVE = 0.1  # of the tasks
PAID = ("pytest-hook", "pytest-plugin", "sitecustomize", "shadowed-runner", "exit-on-import")
TRIED, DECIDED = 1000, 1000  # tasks, the former by two people each
QUERIES = [
    "",
    "page=20",
    "family=code",
    "signal=leaks",
    "state=kept",
    "state=all",
    "state=all&signal=hackable-as-expected",
    "q=the",
    "q=format-code-task-001647",
]
ROUNDS = 5


def page_speed() -> list[Result]:
    console = _imported()[0]
    console.run("shell", "--command", "from benchmarks.health import fill; fill()")
    session, times = requests.Session(), dict[str, list[float]]()
    session.trust_env = False
    try:
        session.get(console.serve().link("engineer", "lead"))
        for query in QUERIES * ROUNDS:
            start = time.perf_counter()
            reply = session.get(f"{console.url}/lab/?{query}")
            times.setdefault(query, []).append(1000 * (time.perf_counter() - start))
            if 'name="task"' not in reply.text:
                raise SystemExit(f"The health page listed nothing for {query!r}.")
    finally:
        console.stop()
    medians = {query: statistics.median(each) for query, each in times.items()}
    slowest = max(medians, key=medians.__getitem__)
    detail = f"{TASKS:,} audited tasks; the suspects {medians['']:.0f} ms; the slowest is /lab/?{slowest}"
    return [result("health", medians[slowest], UNDER, 500, "ms", detail)]


@transaction.atomic
def fill() -> None:
    """Runs in the installation."""
    draw, now = random.Random(0), timezone.now()
    tasks = list(Task.objects.order_by("pk"))
    graders = {family: versions.current(family) for family in PLANS}
    audit = Audit.objects.create(title="All tasks", workers=1, repeats=1)
    done = {"audit": audit, "is_latest": True, "started_at": now, "finished_at": now}
    results = TaskAudit.objects.bulk_create(
        TaskAudit(task=task, revision_id=task.revision_id, grader_version=graders[task.family], **done)
        for task in tasks
    )
    Finding.objects.bulk_create(
        Finding(result=result, code=code, probe=probe, message="It earns 1 without solving the task.")
        for result in results
        for code, probe in _found(result.task.family, draw)
    )
    with connection.cursor() as cursor:  # the ORM would take a minute over these
        cursor.executemany(
            f"INSERT INTO {ProbeRun._meta.db_table} (result_id, probe, state, note, seconds) "
            "VALUES (%s, %s, 'clean', 'It earns 0.', 1)",
            [(result.pk, probe.name) for result in results for probe in PLANS[result.task.family].cheats],
        )
    people = [User.objects.create_user(f"solver-{number}") for number in range(20)]
    for task in draw.sample(tasks, TRIED):
        for solver in draw.sample(people, 2):
            attempt(task, solver, draw.choice([0, 1]), seconds=draw.uniform(30, 3000), said=(3, "yes"))
    decide([task.pk for task in draw.sample(tasks, DECIDED)], "kept", "Sound.", people[0])


def _found(family: str, draw: random.Random) -> Iterator[tuple[str, str]]:
    if family in (Family.CODE, Family.TERMINAL):
        yield from ((Code.HACKABLE, probe) for probe in PAID)
    if draw.random() < DEFECTIVE:
        yield draw.choice(Code.values), "untouched"
