"""The episodes that a lead should look at, and why."""

from collections.abc import Iterator, Mapping
from datetime import timedelta

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.timesince import timesince

from apps.episodes import baselines
from apps.episodes.models import Episode, State
from apps.grading.models import Grade
from apps.reviews.dashboard.figures import Figures
from apps.tasks.models import Family

QUIET = timedelta(minutes=10)
TIMES_THE_MEDIAN = 2
LEAST_FOR_A_MEDIAN = 3  # attempts
LEAST_SECONDS = 300  # nobody is stuck sooner, however quick the others were
NEAR_THE_LIMIT = 0.8
REFUSALS = 2
FAILURE_SHOWN_FOR = timedelta(days=1)
WAITS = {
    State.STARTING: "Starting",
    State.ACTIVE: "Idle",
    State.PAUSED: "Paused",
    State.SUBMITTING: "Waiting for a grade",
}


def find(episodes: QuerySet[Episode], families: Mapping[Family, Figures]) -> list[tuple[Episode, list[str]]]:
    """The most recently active first. A failed start is over once that person has begun something else."""
    moved_on = baselines.attempts().filter(solver=OuterRef("solver"), created_at__gt=OuterRef("created_at"))
    failed = Q(~Exists(moved_on), state=State.FAILED, ended_at__gt=timezone.now() - FAILURE_SHOWN_FOR)
    refused = Q(
        submissions__grades__status=Grade.Status.REJECTED, submissions__grades__kind=Grade.Kind.OFFICIAL
    )
    candidates = (
        episodes.filter(Q(ended_at=None) | failed)
        .annotate(refusals=Count("submissions", filter=refused, distinct=True))
        .select_related("task")
        .defer("answer", "notes")
        .order_by("-active_at")
    )
    usual = {
        family.value: (figures.median_seconds or 0, len(figures.seconds))
        for family, figures in families.items()
    }
    found = ((e, list(_signs(e, e.refusals, *usual.get(e.task.family, (0, 0))))) for e in candidates)
    return [(episode, signs) for episode, signs in found if signs]


def _signs(episode: Episode, refusals: int, median: float, measured: int) -> Iterator[str]:
    if episode.state == State.FAILED:
        yield f"Did not start. {episode.reason}"
        return
    seconds = episode.seconds
    if measured >= LEAST_FOR_A_MEDIAN and median and seconds >= max(LEAST_SECONDS, TIMES_THE_MEDIAN * median):
        yield f"{seconds / median:.1f} times the family's median, of {measured:,} attempts"
    if episode.state == State.STOPPED:
        yield f"Stopped for {timesince(episode.active_at)}. {episode.reason}"
    elif timezone.now() - episode.active_at >= QUIET:
        yield f"{WAITS[State(episode.state)]} for {timesince(episode.active_at)}"
    if episode.time_limit and seconds >= NEAR_THE_LIMIT * episode.time_limit:
        left = max(episode.time_limit - seconds, 0)
        yield f"{left / 60:.0f} of {episode.time_limit / 60:.0f} minutes left"
    if refusals >= REFUSALS:
        yield f"{refusals} submissions refused"
