"""Which episodes count as a human baseline: only a person's first, unexposed baseline attempt at a task."""

from django.db.models import Case, CharField, Exists, OuterRef, Q, QuerySet, Value, When

from apps.accounts.models import User
from apps.episodes.models import Episode, Purpose
from apps.grading.models import Origin
from apps.tasks.models import Task

# An episode whose clock never ran showed its solver nothing.
BEGUN = Q(banked_seconds__gt=0) | Q(clock_since__isnull=False) | Q(accepted__isnull=False)

OBJECTIONS = {
    "not_human": "not by a person",
    "other_purpose": "not meant as a baseline",
    "never_began": "ended before the clock ran",
    "exposed": "by somebody who was exposed",
    "not_first": "not that person's first attempt",
}


def attempts() -> QuerySet[Episode]:
    """The episodes in which a person saw a task."""
    return Episode.objects.filter(BEGUN, origin=Origin.HUMAN)


def has_tried(user: User, task: Task) -> bool:
    return attempts().filter(solver=user, task=task).exists()


def objection() -> Case:
    """An expression on episodes: the first key of `OBJECTIONS` that applies, or "" for a baseline."""
    earlier = attempts().filter(
        solver=OuterRef("solver"), task=OuterRef("task"), created_at__lt=OuterRef("created_at")
    )
    return Case(
        When(~Q(origin=Origin.HUMAN) | Q(solver=None), then=Value("not_human")),
        When(~Q(purpose=Purpose.BASELINE), then=Value("other_purpose")),
        When(~BEGUN & Q(ended_at__isnull=False), then=Value("never_began")),
        When(exposed=True, then=Value("exposed")),
        When(Exists(earlier), then=Value("not_first")),
        default=Value(""),
        output_field=CharField(),
    )


def baselines(episodes: QuerySet[Episode]) -> QuerySet[Episode]:
    return episodes.alias(objection=objection()).filter(objection="")
