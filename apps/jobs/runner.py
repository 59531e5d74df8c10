"""Running one job under a lease."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from apps.jobs.errors import Cancelled, Failure
from apps.jobs.models import Job
from apps.jobs.outages import PATIENCE, DiskFull, Outage, is_disk_full, outage_behind
from apps.jobs.progress import Progress, silent
from apps.jobs.queue import KINDS, changed, failed
from apps.jobs.station import here

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=15)
RENEW_SECONDS = 3
REPORT_SECONDS = 0.25
MAX_RUNS = 5  # a job that keeps killing its process must not do so for ever
UNEXPECTED = "The console met an unexpected error. The server's log has the details."


def claimable(*, early: bool = False) -> QuerySet[Job]:
    due = Q() if early else Q(not_before=None) | Q(not_before__lte=timezone.now())
    abandoned = Q(state=Job.State.RUNNING, lease_until__lt=timezone.now())
    return Job.objects.filter(Q(due, state=Job.State.QUEUED) | abandoned)


def claimable_here(*, early: bool = False) -> QuerySet[Job]:
    jobs = claimable(early=early)
    return jobs.filter(sent_at__isnull=False, engine__in=here.queues) if settings.MIMO_TEAM else jobs


def run(job_id: UUID, echo: Progress = silent, *, may_wait: bool = True) -> None:
    """Run the job here, unless it is finished, another process holds it, or it is another worker's."""
    if not claimable_here(early=not may_wait).filter(pk=job_id).exists():
        return  # those who only follow a job take no write lock
    with transaction.atomic():
        claim = {"state": Job.State.RUNNING, "runs": F("runs") + 1, "lease_until": timezone.now() + LEASE}
        if not claimable_here(early=not may_wait).filter(pk=job_id).update(**claim):
            return
        job = Job.objects.get(pk=job_id)
    job.may_wait = may_wait and not job.impatient and timezone.now() - job.created_at < PATIENCE
    try:
        if job.cancel_requested:
            raise Cancelled
        if job.runs - job.waits > MAX_RUNS:
            raise Failure(f"This work was interrupted {MAX_RUNS} times. The server's log may say why.")
        with _renewing(job):
            result = KINDS[job.kind].work(job, _reporter(job, echo))
    except Cancelled:
        _finish(job, Job.State.CANCELLED)
    except Exception as error:
        outage = outage_behind(error)
        if outage and job.may_wait and (isinstance(outage, DiskFull) or KINDS[job.kind].patient):
            _put_off(job, outage)
        elif outage or isinstance(error, Failure):
            _finish(job, Job.State.FAILED, error=str(error if isinstance(error, Failure) else outage))
        else:
            # An unforeseen message could quote hidden material, so it goes to the log alone.
            logger.exception("Job %s failed", job)
            _finish(job, Job.State.FAILED, error=UNEXPECTED)
    else:
        _finish(job, Job.State.DONE, result=result)


def finish(job: Job, echo: Progress = silent) -> Job:
    """Run the job in this thread or, if it falls to another process, follow it. An outage fails it."""
    while True:
        run(job.pk, echo, may_wait=False)
        job.refresh_from_db()
        if not job.is_open:
            return job
        if job.waits and not job.impatient:
            Job.objects.filter(pk=job.pk).update(impatient=True, not_before=None)
        echo(job.label, job.done, job.total, job.unit)
        time.sleep(0.1)


def _held(job: Job) -> QuerySet[Job]:
    """The job's row, for as long as this run is the one that holds it."""
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, runs=job.runs)


def _finish(job: Job, state: Job.State, **fields: Any) -> None:
    _release(job, state, finished_at=timezone.now(), **fields)


def _put_off(job: Job, outage: Outage) -> None:
    due = timezone.now() + outage.pause(job.waits)
    waiting = {"waits": job.waits + 1, "not_before": due, "label": outage.label[:200]}
    sent_at = None if outage.reroutes else job.sent_at
    _release(job, Job.State.QUEUED, **waiting, done=None, total=None, sent_at=sent_at)


def _release(job: Job, state: Job.State, **fields: Any) -> None:
    """On a full disk this holds on until it can write, or else the run would count as a crash."""
    held = _held(job)
    while True:
        try:
            with transaction.atomic():
                if not held.update(state=state, lease_until=None, **fields):
                    return
                job.refresh_from_db()
                if state in (Job.State.FAILED, Job.State.CANCELLED):
                    failed.send(Job, job=job)
            break
        except DatabaseError as error:
            if not (job.may_wait and is_disk_full(error)):
                raise
        time.sleep(1)
    changed.send(Job, job=job)


def _reporter(job: Job, echo: Progress) -> Progress:
    last = ("", 0.0)

    def report(label: str, done: int | None = None, total: int | None = None, unit: str = "") -> None:
        nonlocal last
        echo(label, done, total, unit)
        if label == last[0] and time.monotonic() - last[1] < REPORT_SECONDS:
            return
        last = (label, time.monotonic())
        wanted = _held(job).filter(cancel_requested=False)
        if not wanted.update(label=label[:200], done=done, total=total, unit=unit):
            raise Cancelled
        changed.send(Job, job=job)

    return report


@contextmanager
def _renewing(job: Job) -> Iterator[None]:
    with repeating(RENEW_SECONDS, lambda: _held(job).update(lease_until=timezone.now() + LEASE)):
        yield


@contextmanager
def repeating(seconds: float, chore: Callable[[], object]) -> Iterator[None]:
    """Do a chore on a thread of its own every so often, until the block ends."""
    over = threading.Event()

    def loop() -> None:
        while not over.wait(seconds):
            try:
                chore()
            except (Failure, DatabaseError) as error:
                logger.info("A chore was put off: %s", error)
            except Exception:
                logger.exception("A chore failed")
            finally:
                connection.close()

    threading.Thread(target=copy_context().run, args=[loop], daemon=True).start()
    try:
        yield
    finally:
        over.set()
