"""Which of a batch's tasks a person can be given, and why not the others."""

from datetime import timedelta
from typing import Any

from django.db.models import Case, Count, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from apps.accounts.models import User
from apps.episodes.models import Episode
from apps.grading.models import Origin
from apps.reviews.batches.claims import NEVER_BEGAN
from apps.reviews.models import Batch, BatchTask, Claim
from apps.tasks.models import Standing

WITHDRAWN = (Standing.DROPPED, Standing.EXCLUDED)
RETRY_AFTER = timedelta(hours=1)
FREE = "free"
# A task is counted under the first that holds.
OBSTACLES = {
    "tried": "already tried by you",
    "full": "with every attempt taken",
    "withdrawn": "dropped from the dataset or excluded",
    "unreadable": "in a language that your account does not list",
    "exposed": "whose hidden material or other people's work you have seen",
    "failed": "that did not start for you within the last hour",
}


def free(batch: Batch, user: User) -> QuerySet[BatchTask]:
    """Best first: the fewest attempts, then not made ready for somebody else, then the batch's order."""
    promised = Claim.objects.filter(entry__batch=batch, following__isnull=False).exclude(user=user)
    return (
        _entries(batch, user)
        .filter(obstacle=FREE)
        .alias(
            failed_before=Q(task__in=_episodes(user).values("task")),
            promised=Q(pk__in=promised.values("following")),
        )
        .order_by("failed_before", "taken", "promised", "pk")
    )


def tally(batch: Batch, user: User) -> dict[str, int]:
    """How many tasks are free, and how many have each obstacle."""
    return dict(_entries(batch, user).order_by().values_list("obstacle").annotate(Count("pk")))


def why_empty(batch: Batch, counts: dict[str, int]) -> str:
    if batch.closed_at:
        return "This batch is closed, so it gives out no more tasks. A lead can reopen it."
    parts = [f"{counts[name]:,} {words}" for name, words in OBSTACLES.items() if name in counts]
    total = sum(counts.values())
    return f"Nothing is left for you. The batch has {total:,} task{'s' * (total != 1)}: {'; '.join(parts)}."


def _episodes(user: User) -> QuerySet[Episode]:
    return Episode.objects.filter(solver=user, origin=Origin.HUMAN)


def _entries(batch: Batch, user: User) -> QuerySet[Any]:
    """Each with `taken` and its `obstacle`."""
    held = Claim.objects.filter(entry=OuterRef("pk"), released_at=None).values("entry")
    just_failed = _episodes(user).filter(ended_at__gt=timezone.now() - RETRY_AFTER)
    conditions = {
        "tried": Q(task__in=_episodes(user).exclude(NEVER_BEGAN).values("task")),
        "full": Q(taken__gte=batch.attempts),
        "withdrawn": Q(task__standing__in=WITHDRAWN),
        "unreadable": ~Q(task__language__in=user.languages),
        "exposed": Q(task__in=user.exposures.values("task")),
        "failed": Q(task__in=just_failed.values("task")),
    }
    obstacle = Case(*(When(conditions[name], then=Value(name)) for name in OBSTACLES), default=Value(FREE))
    taken = Coalesce(Subquery(held.annotate(size=Count("pk")).values("size")), 0)
    return batch.entries.alias(taken=taken).annotate(obstacle=obstacle)
