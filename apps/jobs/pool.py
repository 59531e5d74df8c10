"""The threads that run jobs inside the server or, in a team, inside a worker."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import connection

from apps.jobs import runner
from apps.jobs.models import Job
from apps.jobs.queue import KINDS, Lane, queued

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 2


class Pool:
    def __init__(self, sizes: dict[Lane, int]) -> None:
        self._lanes: dict[Lane, SimpleQueue[UUID]] = {lane: SimpleQueue() for lane in sizes}
        self._taken: set[UUID] = set()
        self._lock = threading.Lock()
        for lane, size in sizes.items():
            for _ in range(size):
                # Stopping the server never waits for these: the lease lapses and the job runs again.
                threading.Thread(target=self._work, args=[lane], name=f"jobs-{lane}", daemon=True).start()

    def add(self, job: Job, **signal: Any) -> None:
        with self._lock:
            if job.pk in self._taken or job.kind not in KINDS:
                return
            self._taken.add(job.pk)
        self._lanes[KINDS[job.kind].lane].put(job.pk)

    def sweep(self) -> None:
        """Take up jobs that another process queued or abandoned."""
        for job in runner.claimable_here().filter(kind__in=KINDS).order_by("created_at").only("kind"):
            self.add(job)

    def _work(self, lane: Lane) -> None:
        while True:
            job_id = self._lanes[lane].get()
            try:
                runner.run(job_id)
            except Exception:
                logger.exception("Job %s could not be recorded, and will run again", job_id)
            finally:
                connection.close()
                self._taken.discard(job_id)


@contextmanager
def running_jobs() -> Iterator[Pool]:
    pool = Pool(
        {
            "interactive": settings.MIMO_MAX_SANDBOXES + 4,
            "tools": settings.MIMO_MAX_SANDBOXES + 4,  # a sandbox runs one call of a model's at a time
            "grading": settings.MIMO_GRADING_WORKERS,
            "describing": settings.MIMO_GRADING_WORKERS,  # submissions come no faster than they are graded
            "background": 1,
            "regrading": 1,
            "auditing": 3,  # so that one task need not wait for an audit of thousands
        }
    )
    if not settings.MIMO_TEAM:
        queued.connect(pool.add)
    with runner.repeating(SWEEP_SECONDS, pool.sweep):
        yield pool
