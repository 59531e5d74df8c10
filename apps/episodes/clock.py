"""The time that a solver has worked. These change an episode that the caller holds locked."""

from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from apps.episodes import events
from apps.episodes.models import Episode, State
from apps.grading.models import Origin

IDLE_WARNING = timedelta(minutes=5)
OUTAGE = timedelta(seconds=20)


def start(episode: Episode) -> None:
    episode.active_at = episode.served_at = timezone.now()
    episode.clock_since = episode.clock_since or episode.active_at


def stop(episode: Episode) -> None:
    episode.banked_seconds, episode.clock_since = episode.seconds, None


def stop_as_of(episode: Episode, moment: datetime, reason: str) -> None:
    """Stop, and take back the time since a moment after which no work was done."""
    if episode.clock_since:
        unworked = (timezone.now() - max(moment, episode.clock_since)).total_seconds()
        stop(episode)
        episode.banked_seconds = max(episode.banked_seconds - unworked, 0)
        events.log(episode, "clock_adjusted", events.CONSOLE, seconds=-round(unworked), reason=reason)


def had_outage(episode: Episode) -> bool:
    """The server was down or asleep while the clock ran. Only a person in a browser depends on it."""
    ticking = episode.clock_since is not None and episode.origin == Origin.HUMAN
    return ticking and episode.served_at < timezone.now() - OUTAGE


def idle_stop_at(episode: Episode) -> datetime | None:
    """When the sandbox will be stopped, if the solver gives no sign of life."""
    if episode.state in (State.ACTIVE, State.PAUSED) and settings.MIMO_IDLE_MINUTES > 0:
        return episode.active_at + timedelta(minutes=settings.MIMO_IDLE_MINUTES)
    return None


def idle_warning(episode: Episode) -> float | None:
    """The seconds left before an idle stop, once it is near."""
    if (moment := idle_stop_at(episode)) is None:
        return None
    left = moment - timezone.now()
    return (
        max(left.total_seconds(), 0) if left <= min(IDLE_WARNING, (moment - episode.active_at) / 2) else None
    )
