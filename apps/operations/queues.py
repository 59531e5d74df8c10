"""Jobs that wait or run, by lane and engine, and what has lately gone wrong."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, Max, Min, Q
from django.utils import timezone

from apps.grading.models import Grade, Origin
from apps.jobs.models import Job
from apps.jobs.queue import KINDS

RECENT = timedelta(days=7)
FAILURES_SHOWN = 10


@dataclass
class Queue:
    lane: str
    engine: str  # empty if any worker may take its jobs
    waiting: int = 0
    running: int = 0
    oldest: datetime | None = None  # of those that wait
    outage: str = ""  # what one of them waits for, if not for a free worker


@dataclass(frozen=True)
class Mishap:
    at: datetime
    work: str
    engine: str
    reason: str
    grade: int | None = None


def open_work() -> list[Queue]:
    # A job whose process died still says "running", and waits for another.
    running = Q(state=Job.State.RUNNING, lease_until__gte=timezone.now())
    waiting = ~running
    kinds = (
        Job.objects.filter(state__in=Job.OPEN)
        .values("kind", "engine")
        .annotate(
            waiting=Count("pk", filter=waiting),
            running=Count("pk", filter=running),
            oldest=Min("created_at", filter=waiting),
            outage=Max("label", filter=Q(state=Job.State.QUEUED, waits__gt=0)),
        )
    )
    queues: dict[tuple[str, str], Queue] = {}
    for row in kinds:
        key = (KINDS[row["kind"]].lane if row["kind"] in KINDS else "unknown", row["engine"])
        queue = queues.setdefault(key, Queue(*key))
        queue.waiting += row["waiting"]
        queue.running += row["running"]
        queue.oldest = min(filter(None, (queue.oldest, row["oldest"])), default=None)
        queue.outage = queue.outage or row["outage"] or ""
    return [queues[key] for key in sorted(queues)]


def recent_failures() -> list[Mishap]:
    """A job's error and a grade's summary are both written for solvers to read, and so hide nothing."""
    since = timezone.now() - RECENT
    jobs = Job.objects.filter(state=Job.State.FAILED, finished_at__gte=since).order_by("-finished_at")
    faults = Grade.objects.filter(status=Grade.Status.FAULT, kind=Grade.Kind.OFFICIAL, created_at__gte=since)
    faults = faults.exclude(submission__origin=Origin.DEMO)
    of_jobs = jobs.filter(grade=None).values_list("finished_at", "kind", "engine", "error")
    of_grades = faults.order_by("-pk").values_list(
        "created_at", "submission__task", "job__engine", "summary", "pk"
    )
    found = [
        Mishap(at, kind.replace("_", " "), engine, error)
        for at, kind, engine, error in of_jobs[:FAILURES_SHOWN]
        if at
    ]
    found += [
        Mishap(at, f"grade {task}", engine, summary, pk)
        for at, task, engine, summary, pk in of_grades[:FAILURES_SHOWN]
    ]
    return sorted(found, key=lambda mishap: mishap.at, reverse=True)[:FAILURES_SHOWN]
