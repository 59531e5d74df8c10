"""A lead looking at somebody else's episode, or anybody at their model's. None of it is a sign of life."""

from collections import defaultdict
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from apps.accounts.models import Role, User
from apps.episodes import events
from apps.episodes.models import Episode, Watch
from apps.episodes.transitions import announce
from apps.tasks.exposure import expose

FRESH = timedelta(seconds=2)  # several sockets and requests of one page share a write
PRESENT = timedelta(seconds=10)  # after a watcher's last look
SAME_VISIT = timedelta(minutes=1)  # a reload, or a short loss of the network, is not logged again


def watchable(user: User) -> QuerySet[Episode]:
    """Never one's own, where it would get round a pause or a withheld score."""
    episodes = Episode.objects.filter(debugged=None).select_related("task", "sandbox", "job")
    return episodes.exclude(solver=user) if user.is_lead else episodes.filter(operator=user)


@transaction.atomic
def begin(episode: Episode, lead: User) -> None:
    """The deliberate act."""
    if Watch.objects.get_or_create(episode=episode, watcher=lead)[1]:
        if episode.operator_id != lead.pk:
            expose(lead, episode.task, f"Watched an episode of {episode.solver_name}")
        _log(episode, lead)


def look(user: User, episode_id: UUID) -> Episode | None:
    """The one way to a watched episode, so that nobody looks without the solver being told."""
    episode = watchable(user).filter(pk=episode_id).first()
    watch = episode.watches.filter(watcher=user).first() if episode else None
    if episode is None or watch is None:
        return None
    away = timezone.now() - watch.seen_at
    if episode.is_open and away > FRESH:
        with transaction.atomic():
            first = Watch.objects.filter(pk=watch.pk, seen_at=watch.seen_at).update(seen_at=timezone.now())
            if first and away > SAME_VISIT:
                _log(episode, user)
            elif first and away > PRESENT:
                announce(episode)
    return episode


def watchers(episode_ids: list[UUID]) -> defaultdict[UUID, list[str]]:
    present = Watch.objects.filter(
        episode__in=episode_ids,
        seen_at__gt=timezone.now() - PRESENT,
        watcher__role=Role.LEAD,
        watcher__is_active=True,
    )
    names = defaultdict(list)
    for episode_id, name in present.order_by("pk").values_list("episode", "watcher__username"):
        names[episode_id].append(name)
    return names


def _log(episode: Episode, lead: User) -> None:
    events.log(episode, "watched", events.CONSOLE, watcher=lead.username, live=episode.is_open)
    announce(episode)
