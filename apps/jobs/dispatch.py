"""Giving each of a team's jobs to the worker of one engine, or to any."""

import logging
from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError
from django.db.models import Q, QuerySet
from django.utils import timezone

from apps.jobs import broker
from apps.jobs.models import Job
from apps.jobs.queue import KINDS, WAITING, changed
from apps.jobs.runner import claimable

logger = logging.getLogger(__name__)

HELD_UP = "Waiting: "


def send_queued(job: Job, **signal: Any) -> None:
    try:
        _send(job)
    except DatabaseError as error:
        logger.info("Job %s is left for the next sweep: %s", job, error)


def sweep(obstacles: Mapping[str, str]) -> None:
    """Send the jobs that never were sent, and move those whose worker has gone, if they can go elsewhere.

    `obstacles` says, for each value of `Job.engine`, why no worker takes it now; or nothing, if one does.
    """
    waiting = claimable(early=True).filter(kind__in=KINDS)
    attended = [engine for engine, obstacle in obstacles.items() if not obstacle]
    for job in waiting.filter(Q(sent_at=None) | ~Q(engine__in=[*attended, ""])).order_by("created_at"):
        _send(job)
    for engine, obstacle in obstacles.items():
        if obstacle:
            _relabel(waiting.filter(engine=engine), f"{HELD_UP}{obstacle}"[:200])
    _relabel(waiting.filter(engine__in=attended, label__startswith=HELD_UP), WAITING)


def _relabel(jobs: QuerySet[Job], label: str) -> None:
    for job in jobs.exclude(label=label):
        if jobs.filter(pk=job.pk).update(label=label, done=None, total=None):
            changed.send(Job, job=job)


def _send(job: Job) -> None:
    try:
        engine = KINDS[job.kind].engine(job)
    except ObjectDoesNotExist:  # whichever worker runs it reports that
        engine = ""
    is_news = job.sent_at is None or engine != job.engine
    if is_news and claimable(early=True).filter(pk=job.pk).update(engine=engine, sent_at=timezone.now()):
        job.engine = engine
        broker.tell(job)
