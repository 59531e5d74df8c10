"""Throwaway containers, for set-up, grading and reading an image."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from apps.jobs.errors import Cancelled
from apps.jobs.runner import repeating
from apps.sandboxes import names
from apps.sandboxes.box import MIB, Limits
from apps.sandboxes.engine import facts
from apps.sandboxes.engine.connection import current
from apps.sandboxes.engine.containers import Container
from apps.sandboxes.errors import NoRoom, SandboxError, SandboxesFull
from apps.sandboxes.models import Scratch
from apps.sandboxes.shell import script

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=60)
WATCH_SECONDS = 3
LEAST_FREE = 64 * MIB


@dataclass(frozen=True)
class Cap:
    """On one kind of container in one engine. For those that pages start, which no lane holds back."""

    purpose: str
    most: int
    refusal: str
    wait_seconds: float = 10


@contextmanager
def scratch(
    image: str,
    limits: Limits,
    *,
    start: bool = True,
    cap: Cap | None = None,
    heartbeat: Callable[[], None] = lambda: None,
    removals: ExitStack | None = None,
) -> Iterator[Container]:
    """The container is stopped if it outgrows its disk limit, or if `heartbeat` raises Cancelled.

    Removing it is slow. With `removals`, that waits for the end of the caller's block.
    """
    row = _enrol(cap)
    container = Container(row.container)
    interruptions: list[Exception] = []

    def check_room() -> None:
        # Tests that fail for want of the engine's disk must give a fault, and not a reward of 0.
        if start and not facts.has_room(LEAST_FREE):
            interruptions.append(NoRoom())

    def watch() -> None:
        check_room()
        try:
            heartbeat()
        except Cancelled as cancelled:
            interruptions.append(cancelled)
        if container.disk_bytes() > limits.disk_mb * MIB:
            interruptions.append(
                SandboxError(f"The container went past its disk limit of {limits.disk_mb} MB.")
            )
        if interruptions:
            container.stop()

    def renew() -> None:
        Scratch.objects.filter(pk=row.pk).update(lease_until=timezone.now() + LEASE)

    try:
        with repeating(LEASE.total_seconds() / 4, renew), repeating(WATCH_SECONDS, watch):
            container.create(image, script("idle"), limits, names.labels("scratch"))
            if start:
                container.start()
            yield container
            check_room()
            if interruptions:
                raise interruptions[0]
    except SandboxError as error:
        if interruptions and error is not interruptions[0]:
            raise interruptions[0] from error
        raise
    finally:
        if removals:
            removals.callback(_remove, container, row)
        else:
            _remove(container, row)


def _remove(container: Container, row: Scratch) -> None:
    try:
        container.remove()
    except SandboxError as error:
        logger.info("%s is left for the clean-up: %s", container.name, error)
    Scratch.objects.filter(pk=row.pk).delete()


def _enrol(cap: Cap | None) -> Scratch:
    if cap is None:
        return Scratch.objects.create(engine=current(), lease_until=timezone.now() + LEASE)
    deadline = time.monotonic() + cap.wait_seconds
    kind = {"engine": current(), "purpose": cap.purpose}
    while True:
        with transaction.atomic():
            if Scratch.objects.filter(**kind, lease_until__gt=timezone.now()).count() < cap.most:
                return Scratch.objects.create(**kind, lease_until=timezone.now() + LEASE)
        if time.monotonic() > deadline:
            raise SandboxesFull(cap.refusal)
        time.sleep(0.1)
