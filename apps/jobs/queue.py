"""Declaring, queueing and cancelling jobs."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from apps.accounts.models import User
from apps.jobs.models import Job
from apps.jobs.progress import Progress

# Each lane has its own threads, so a long archive or test run never delays somebody who is waiting to work.
Lane = Literal["interactive", "tools", "grading", "describing", "background", "regrading", "auditing"]
Work = Callable[[Job, Progress], Any]
Route = Callable[[Job], str]  # names the engine whose worker is to run the job, or none if any may

WAITING = "Waiting for a free worker"

queued = Signal()  # job; sent after the commit
changed = Signal()  # job; its progress or state has moved
failed = Signal()  # job; sent inside the transaction that marks it failed or cancelled


@dataclass(frozen=True)
class Kind:
    work: Work
    lane: Lane
    patient: bool = False
    engine: Route = lambda job: ""


KINDS: dict[str, Kind] = {}


def handler(
    kind: str, lane: Lane, engine: Route = lambda job: "", *, patient: bool = False
) -> Callable[[Work], Work]:
    """Declare a kind of job, in an app's `jobs.py`.

    The function must be safe to run again after a crash. What it returns is stored as JSON in `result`.
    Every job waits out a full disk. A `patient` one waits out any outage.
    In a team, `engine` is asked after the commit, and again for as long as its answer has no worker.
    """

    def register(work: Work) -> Work:
        KINDS[kind] = Kind(work, lane, patient, engine)
        return work

    return register


def enqueue(
    kind: str, *, owner: User | None = None, not_before: datetime | None = None, **arguments: Any
) -> Job:
    job = Job.objects.create(
        kind=kind, owner=owner, arguments=arguments, label=WAITING, not_before=not_before
    )
    transaction.on_commit(lambda: queued.send(Job, job=job))
    return job


def hurry(job: Job) -> None:
    """Cut short the wait of a job that is not yet due."""
    if Job.objects.filter(pk=job.pk, not_before__isnull=False).update(not_before=None, sent_at=None):
        job.not_before = job.sent_at = None
        transaction.on_commit(lambda: queued.send(Job, job=job))


def cancel(job: Job) -> None:
    """A running job stops at its next progress report."""
    with transaction.atomic():
        row = Job.objects.filter(pk=job.pk)
        row.filter(state__in=Job.OPEN).update(cancel_requested=True)
        if row.filter(state=Job.State.QUEUED).update(state=Job.State.CANCELLED, finished_at=timezone.now()):
            job.refresh_from_db()
            failed.send(Job, job=job)
    changed.send(Job, job=job)
