"""The server's rounds of the sessions."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from apps.api.ors import calls, limits, sessions
from apps.api.ors.models import Call, Session
from apps.episodes.models import Episode, State
from apps.jobs.models import Job

ROUND_SECONDS = 5
FORGOTTEN_AT_ONCE = 100


def make_round() -> None:
    _mind_calls()
    _expire_silent()
    # A submit that was refused after its client had left.
    left = Session.objects.filter(closed_at__isnull=False, episode__isnull=False, episode__ended_at=None)
    for session in left.exclude(episode__state=State.SUBMITTING):
        sessions.release(sessions.episode_of(session))
    _forget_closed()


def _mind_calls() -> None:
    """A running call is a sign of life, and the queue moves on though no client follows it."""
    busy = set(Call.objects.filter(finished=False).values_list("session", flat=True))
    if busy:
        working = Session.objects.filter(pk__in=busy)
        working.update(seen_at=timezone.now())
        active = Episode.objects.filter(pk__in=working.values("episode"), state=State.ACTIVE)
        active.update(active_at=timezone.now())
    for session_id in busy:
        calls.advance(session_id)


def _expire_silent() -> None:
    if settings.MIMO_API_IDLE_MINUTES > 0:
        since = timezone.now() - timedelta(minutes=settings.MIMO_API_IDLE_MINUTES)
        for session in Session.objects.filter(closed_at=None, seen_at__lt=since):
            sessions.expire(session)


def _forget_closed() -> None:
    old = Session.objects.filter(closed_at__lt=timezone.now() - limits.CLOSED_SESSION_KEPT)
    over = old.exclude(episode__state=State.SUBMITTING).exclude(calls__job__state__in=Job.OPEN)
    for session in over[:FORGOTTEN_AT_ONCE]:
        with transaction.atomic():
            jobs = list(session.calls.exclude(job=None).values_list("job", flat=True))
            session.delete()
            Job.objects.filter(pk__in=jobs).delete()
