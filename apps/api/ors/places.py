"""The models' share of the sandboxes, and the line in which sessions wait for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from apps.api.ors.errors import Starting
from apps.api.ors.models import Session
from apps.episodes.models import Episode
from apps.sandboxes.errors import NoEngine, SandboxesFull
from apps.sandboxes.models import Engine, Sandbox

# A waiting client asks every 2 s. No place is kept for one that has stopped asking.
PATIENCE = timedelta(seconds=15)


@contextmanager
def taking_one(session: Session) -> Iterator[None]:
    """A client waits ten minutes for what is starting, but gives up on a 429 within seconds."""
    mine = Session.objects.filter(pk=session.pk)
    try:
        with transaction.atomic():
            yield
            mine.update(waiting_since=None, asked_at=None)
    except (SandboxesFull, NoEngine) as full:
        now = timezone.now()
        mine.update(waiting_since=session.waiting_since or now, asked_at=now)
        raise Starting(str(full)) from full


def require_turn(session: Session, episode: Episode) -> None:
    """In the transaction that took the episode's place, whose lock keeps others from taking one meanwhile."""
    if episode.sandbox is None:
        return
    live = Sandbox.objects.filter(live=True)
    share, places = settings.MIMO_MAX_API_SANDBOXES, settings.MIMO_MAX_SANDBOXES
    if settings.MIMO_TEAM:
        engines = Engine.objects.usable()
        live = live.filter(engine__in=[engine.name for engine in engines])
        share, places = share * max(len(engines), 1), sum(engine.places for engine in engines)
    held = Episode.objects.filter(operator__isnull=False, sandbox__in=live).count()
    if held > share:
        raise SandboxesFull(
            f"All {share} sandboxes for models are in use. "
            "Run fewer episodes at once, or raise MIMO_MAX_API_SANDBOXES."
        )
    now = timezone.now()
    waiting = Session.objects.filter(closed_at=None, asked_at__gt=now - PATIENCE)
    ahead = waiting.filter(waiting_since__lt=session.waiting_since or now).count()
    if ahead and ahead > min(share - held, places - live.count()):
        raise SandboxesFull(f"The free sandboxes are kept for the {ahead:,} who have waited longer.")
