"""The log of everything that happens in an episode."""

from typing import Any

from django.db import transaction
from django.db.models import Max

from apps.episodes.models import Episode, Event

CONSOLE = Event.Actor.CONSOLE


@transaction.atomic
def log(episode: Episode, kind: str, actor: str = Event.Actor.SOLVER, **data: Any) -> Event:
    stored = Episode.objects.select_for_update().get(pk=episode.pk)
    last = stored.events.aggregate(last=Max("sequence"))["last"] or 0
    return Event.objects.create(
        episode=episode, sequence=last + 1, actor=actor, kind=kind, data=data, clock=episode.seconds
    )
