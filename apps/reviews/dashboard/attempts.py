"""Episodes as the dashboard counts them, read in one query."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar
from uuid import UUID

from django.db.models import OuterRef, QuerySet, Subquery, TextChoices
from django.utils import timezone

from apps.accounts.models import User
from apps.episodes import assessing, baselines
from apps.episodes.models import Episode, State
from apps.grading.models import Grade, Origin
from apps.reviews.models import Batch

Key = TypeVar("Key", bound=Hashable)


class Outcome(TextChoices):
    GRADED = "graded", "graded"
    WITHHELD = "withheld", "yours, not yet assessed"
    PENDING = "pending", "awaiting a verdict"
    FAULT = "fault", "with a grader fault"
    GIVEN_UP = "given_up", "given up"
    EXPIRED = "expired", "expired"
    FAILED = "failed", "did not start"
    OPEN = "open", "in progress"


@dataclass(frozen=True, slots=True)
class Attempt:
    id: UUID
    task: str
    family: str
    solver: int | None
    name: str
    outcome: str
    reward: float | None  # only if the outcome is `graded`
    seconds: float
    objection: str  # why it is no baseline
    submission: UUID | None
    confidence: int | None
    fair: str | None
    ended_at: datetime | None

    @property
    def outcome_label(self) -> str:
        return str(Outcome(self.outcome).label)

    @property
    def objection_label(self) -> str:
        return baselines.OBJECTIONS[self.objection]


def episodes_of(batch: Batch | None) -> QuerySet[Episode]:
    """With no batch, every person's."""
    people = Episode.objects.filter(origin=Origin.HUMAN)
    return people.filter(claim__entry__batch=batch) if batch else people


def official(field: str, submission: str = "accepted") -> Subquery:
    """A field of `Submission.grade`, as an expression."""
    grades = Grade.objects.filter(submission=OuterRef(submission), kind=Grade.Kind.OFFICIAL)
    return Subquery(grades.order_by("-pk").values(field)[:1])


def read(episodes: QuerySet[Episode], viewer: User) -> list[Attempt]:
    withheld, now = set(assessing.awaited_from(viewer).values_list("pk", flat=True)), timezone.now()
    rows = (
        episodes.order_by("created_at")
        .annotate(objection=baselines.objection(), status=official("status"), reward=official("reward"))
        .values(
            *(
                "id",
                "task",
                "task__family",
                "solver",
                "solver_name",
                "state",
                "status",
                "reward",
                "objection",
            ),
            *("banked_seconds", "clock_since", "accepted", "ended_at"),
            *("assessment__confidence", "assessment__fair"),
        )
    )
    attempts = []
    for row in rows.iterator():
        outcome = Outcome.WITHHELD if row["id"] in withheld else _outcome(row["state"], row["status"])
        running = (now - row["clock_since"]).total_seconds() if row["clock_since"] else 0
        attempts.append(
            Attempt(
                id=row["id"],
                task=row["task"],
                family=row["task__family"],
                solver=row["solver"],
                name=row["solver_name"],
                outcome=outcome,
                reward=row["reward"] if outcome == Outcome.GRADED else None,
                seconds=row["banked_seconds"] + max(running, 0),
                objection=row["objection"],
                submission=row["accepted"],
                confidence=row["assessment__confidence"],
                fair=row["assessment__fair"],
                ended_at=row["ended_at"],
            )
        )
    return attempts


def grouped(attempts: Iterable[Attempt], key: Callable[[Attempt], Key]) -> defaultdict[Key, list[Attempt]]:
    groups = defaultdict(list)
    for attempt in attempts:
        groups[key(attempt)].append(attempt)
    return groups


def _outcome(state: str, status: str | None) -> str:
    if status in (Grade.Status.GRADED, Grade.Status.PENDING):
        return status
    if status:  # a regrade that rejects an accepted submission gives no reward either
        return Outcome.FAULT
    return state if state in (State.GIVEN_UP, State.EXPIRED, State.FAILED) else Outcome.OPEN
