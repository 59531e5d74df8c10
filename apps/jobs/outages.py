"""Failures that pass. A job that meets one waits, and is run again."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from apps.jobs.errors import Failure

PATIENCE = timedelta(days=1)  # from when the job was queued
FIRST_PAUSE = timedelta(seconds=2)
SQLITE_FULL = ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")  # the second if its log's index cannot grow
POSTGRES_FULL = "53100"


class Outage(Failure):
    """Something that the work needs is away, through no fault of the work's."""

    label = "Waiting to try again"  # for whoever watches the job
    longest_pause = timedelta(seconds=15)
    reroutes = False  # in a team, the job's engine is chosen again

    def pause(self, waits: int) -> timedelta:
        return min(FIRST_PAUSE * 2 ** min(waits, 16), self.longest_pause)


class DiskFull(Outage):
    code = "disk_full"
    label = "The server's disk is full. This goes on by itself once space is freed."
    longest_pause = timedelta(minutes=5)  # the job may be what fills it

    def __init__(self) -> None:
        super().__init__(
            "The server's disk is full. Ask whoever runs the console to free some space, then try again."
        )


def outage_behind(error: BaseException | None) -> Outage | None:
    """The outage that an error is, or that led to it."""
    while error:
        if isinstance(error, Outage):
            return error
        if (
            getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
            or getattr(error, "sqlite_errorname", None) in SQLITE_FULL
            or getattr(error, "sqlstate", None) == POSTGRES_FULL
        ):
            return DiskFull()
        error = error.__cause__ or error.__context__
    return None


def is_disk_full(error: BaseException | None) -> bool:
    return isinstance(outage_behind(error), DiskFull)


@contextmanager
def if_there_is_room() -> Iterator[None]:
    """For bookkeeping that a full disk must not let stand in the way of reading."""
    try:
        yield
    except Exception as error:
        if not is_disk_full(error):
            raise
