"""Chores that are done once for the whole installation, however many processes offer to."""

import uuid
from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.utils import timezone

from apps.jobs.models import Lease
from apps.jobs.runner import LEASE, RENEW_SECONDS, repeating


def in_turn(name: str, seconds: float, chore: Callable[[], object]) -> AbstractContextManager[None]:
    """Like `repeating`, but a round is left out if another process is doing it, or has just done it."""
    return repeating(seconds, partial(take_turn, name, seconds, chore) if settings.MIMO_TEAM else chore)


def take_turn(name: str, seconds: float, chore: Callable[[], object]) -> None:
    holder, began = uuid.uuid4(), timezone.now()
    claim = {"holder": holder, "until": began + LEASE}
    lapsed = Lease.objects.filter(pk=name, until__lte=began)
    if not (lapsed.update(**claim) or Lease.objects.get_or_create(pk=name, defaults=claim)[1]):
        return
    held = Lease.objects.filter(pk=name, holder=holder)
    try:
        with repeating(RENEW_SECONDS, lambda: held.update(until=timezone.now() + LEASE)):
            chore()
    finally:
        held.update(holder=uuid.uuid4(), until=began + timedelta(seconds=seconds))
