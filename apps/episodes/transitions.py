"""Changing an episode's state, and making its sandbox follow.

The row changes first, in a short transaction; the engine is called afterwards. If that call is lost to a
crash, the caretaker sees the difference and settles it.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial

from django.conf import settings
from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from apps.episodes import clock
from apps.episodes.errors import WrongState
from apps.episodes.models import Episode, State
from apps.jobs.models import Job
from apps.sandboxes import live
from apps.sandboxes.errors import SandboxError

logger = logging.getLogger(__name__)

changed = Signal()  # episode_id; sent after the commit

_apart = ContextVar("settling apart", default=False)

ENDED = (State.SUBMITTED, State.GIVEN_UP, State.EXPIRED, State.FAILED)


@contextmanager
def changing(episode: Episode) -> Iterator[None]:
    """Lock the episode, bring it up to date, and save what the block does to it."""
    with transaction.atomic():
        episode.refresh_from_db(from_queryset=Episode.objects.select_for_update())
        before = (episode.state, episode.reason, episode.clock_since, clock.idle_warning(episode))
        if clock.had_outage(episode):
            clock.stop_as_of(episode, episode.served_at, "The server was not running.")
        yield
        episode.save()
        if before != (episode.state, episode.reason, episode.clock_since, None):
            announce(episode)


def announce(episode: Episode) -> None:
    transaction.on_commit(lambda: changed.send(Episode, episode_id=episode.pk))


def require(episode: Episode, *states: State) -> None:
    if episode.state not in states:
        raise WrongState(f"That cannot be done now: the episode is “{episode.get_state_display()}”.")


def enter(episode: Episode, state: State, reason: str = "") -> None:
    """Within `changing`. The clock runs again only at the solver's next sign of life."""
    clock.stop(episode)
    has_started = (episode.state, state) == (State.STARTING, State.ACTIVE)  # so the sandbox is running
    episode.state, episode.reason, episode.active_at = state, reason, timezone.now()
    if state in ENDED:
        episode.ended_at = timezone.now()
        announce(episode)  # the result need not wait for the sandbox to be removed
    if episode.sandbox and state in (State.STOPPED, *ENDED):
        live.leave_place(episode.sandbox)
    if not has_started:
        transaction.on_commit(partial(_settle_on_a_thread if _apart.get() else settle, episode))


def settling_apart(chore: Callable[[], None]) -> Callable[[], None]:
    """For a round of every engine's episodes, which in a team must not wait for one engine that hangs."""

    def apart() -> None:
        token = _apart.set(settings.MIMO_TEAM)
        try:
            chore()
        finally:
            _apart.reset(token)

    return apart


def _settle_on_a_thread(episode: Episode) -> None:
    threading.Thread(target=settle, args=[episode], name="settling", daemon=True).start()


def settle(episode: Episode) -> None:
    """Repeats until the state holds still, so that of two racing changes the later one wins."""
    settled = None
    try:
        while (current := Episode.objects.get(pk=episode.pk)).state != settled:
            _follow(current)
            settled = current.state
    except SandboxError as error:
        logger.info("The sandbox of episode %s will be settled later: %s", episode.pk, error)


def _follow(episode: Episode) -> None:
    if episode.sandbox is None or episode.sandbox.removed_at:
        return
    if episode.state == State.ACTIVE:
        live.unpause(episode.sandbox)
    elif episode.state in (State.PAUSED, State.SUBMITTING):
        live.pause(episode.sandbox)
    elif episode.state == State.STOPPED:
        live.stop(episode.sandbox)
    elif episode.state in ENDED and not _awaits_keeping(episode):
        live.remove(episode.sandbox)


def _awaits_keeping(episode: Episode) -> bool:
    return (
        episode.job is not None and episode.job.kind == "keep_changes" and episode.job.state != Job.State.DONE
    )
