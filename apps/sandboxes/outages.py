"""Telling an engine that went away from work that went wrong."""

from collections.abc import Iterator
from contextlib import contextmanager

from apps.jobs.models import Job
from apps.jobs.outages import Outage
from apps.sandboxes.engine import connection
from apps.sandboxes.errors import Missing, NoEngine, NoRoom, NotRunning, SandboxError


class Interrupted(SandboxError, Outage):
    label = "A container was stopped from outside. This begins again by itself."


@contextmanager
def minding_engine(job: Job) -> Iterator[None]:
    """An engine that is stopping refuses in many ways, and one that is back has only stopped containers."""
    try:
        yield
    except SandboxError as error:
        if isinstance(error, Outage) or not job.may_wait:
            raise
        if "no space left on device" in str(error):
            raise NoRoom from error
        if problem := connection.problem(fresh=True):
            raise NoEngine(problem) from error
        # The work itself can end its container, and would every time. The label is that of the last wait.
        if isinstance(error, NotRunning | Missing) and job.label != Interrupted.label:
            raise Interrupted(str(error)) from error
        raise
