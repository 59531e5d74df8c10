"""Which process records each terminal. Everything here blocks, and tells the time by the database's clock."""

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from apps.episodes import notices
from apps.episodes.models import State, Terminal

LEASE = timedelta(seconds=8)
RENEW_AFTER = timedelta(seconds=1)


class LeaseLost(Exception):
    """Another process records the terminal now."""


@dataclass(frozen=True)
class Offer:
    """Another process has joined the shell, and would record it from here on."""

    successor: str
    since: datetime
    joined_after: float  # `since`, or a little earlier, by this process's monotonic clock


@dataclass(frozen=True)
class Lease:
    usable: bool  # by its solver
    until: float  # by this process's monotonic clock
    offer: Offer | None


def _alive() -> QuerySet[Terminal]:
    with_shells = (State.ACTIVE, State.PAUSED, State.SUBMITTING)
    return Terminal.objects.filter(closed_at=None, episode__state__in=with_shells).order_by()


def _free() -> Q:
    return Q(lease_until=None) | Q(lease_until__lt=Now())


def renew(
    recorder: str, connected: Collection[int], choose: Callable[[dict[int, bool]], Collection[int]]
) -> dict[int, Lease]:
    """`choose` picks from the free terminals, each with whether its last recorder left it for others."""
    mine = Q(recorder=recorder) & (Q(pk__in=connected) | Q(lease_until__gte=Now()))
    # A connection that has outlived its lease holds output that another recorder has stored since.
    free = _alive().filter(_free()).exclude(pk__in=connected)
    found = free.values_list("pk", "recorder", "lease_until")
    if chosen := choose({pk: bool(last) and until is None for pk, last, until in found}):
        free.filter(pk__in=chosen).update(recorder=recorder, lease_until=Now() + LEASE, successor="")
    due = _alive().filter(mine, lease_until__lt=Now() + (LEASE - RENEW_AFTER))
    if due.exists():
        due.update(lease_until=Now() + LEASE)
    began = time.monotonic()
    held = _alive().filter(mine).annotate(now=Now())
    return {
        pk: Lease(
            state == State.ACTIVE,
            began + (until - now).total_seconds(),
            Offer(successor, since, began - (now - since).total_seconds()) if successor and since else None,
        )
        for pk, state, until, successor, since, now in held.values_list(
            "pk", "episode__state", "lease_until", "successor", "successor_since", "now"
        )
        if until
    }


def holder(terminal_id: int) -> str:
    held = _alive().filter(pk=terminal_id).exclude(_free())
    return held.values_list("recorder", flat=True).first() or ""


def as_leased(terminal: Terminal) -> QuerySet[Terminal]:
    """The terminal's row, unless its recorder has changed since it was read."""
    return Terminal.objects.filter(pk=terminal.pk, recorder=terminal.recorder)


def give_up(terminal_id: int, recorder: str) -> None:
    """Another process may reach an engine that this one cannot."""
    Terminal.objects.filter(pk=terminal_id, recorder=recorder).update(recorder="", lease_until=None)


def leave_all(recorder: str) -> None:
    mine = _alive().filter(recorder=recorder)
    episodes = set(mine.values_list("episode", flat=True))
    mine.update(lease_until=None)
    for episode_id in episodes:
        notices.spread(episode_id)


def offer(terminal: Terminal, successor: str, since: datetime) -> bool:
    vacant = Q(successor="") | Q(successor_since__lt=Now() - LEASE)
    made = as_leased(terminal).filter(vacant).update(successor=successor, successor_since=since)
    notices.spread(terminal.episode_id)
    return bool(made)


def is_unanswered(terminal_id: int, successor: str) -> bool:
    return Terminal.objects.filter(pk=terminal_id, successor=successor).exists()


def withdraw(terminal_id: int, successor: str) -> bool:
    """Returns whether the offer was accepted first."""
    Terminal.objects.filter(pk=terminal_id, successor=successor).update(successor="")
    return holder(terminal_id) == successor


def answer(terminal: Terminal, made: Offer, *, accept: bool) -> bool:
    """Returns whether the lease has passed on."""
    row = as_leased(terminal).filter(successor=made.successor, successor_since=made.since)
    passing = {"recorder": made.successor, "lease_until": Now() + LEASE} if accept else {}
    return bool(row.update(successor="", **passing)) and accept
