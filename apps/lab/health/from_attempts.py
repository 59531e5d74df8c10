"""Signals from people's own attempts at a task as it now is."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import F, Q
from django.db.models.functions import Coalesce

from apps.accounts.models import User
from apps.episodes import assessing, baselines
from apps.episodes.models import Assessment, Purpose, State
from apps.lab.health import signals as rules
from apps.lab.health.signals import Signal
from apps.reviews.dashboard.attempts import official


class Attempt(NamedTuple):
    id: UUID
    task: str
    solver: int
    state: str
    seconds: float
    reward: float | None  # none unless it is graded
    at: datetime  # of its grade, or of its end
    fair: str | None
    assessed_at: datetime | None
    first: bool

    @property
    def passed(self) -> bool:
        return self.reward is not None and self.reward >= rules.PASS_MARK

    @property
    def failed(self) -> bool:
        if self.reward is not None:
            return not self.passed
        in_earnest = self.state == State.GIVEN_UP and self.seconds >= rules.EFFORT_SECONDS
        return in_earnest or self.state == State.EXPIRED

    @property
    def fast(self) -> bool:
        return self.first and self.passed and self.seconds < rules.FAST_SECONDS


def read(viewer: User, only: Sequence[str] = ()) -> list[Attempt]:
    """Ended, unexposed and in earnest. A score that the viewer may not see yet is left out."""
    counts = Q(
        purpose__in=(Purpose.BASELINE, Purpose.PRACTICE),
        exposed=False,
        ended_at__isnull=False,
        revision=F("task__revision"),
    )
    withheld = set(assessing.awaited_from(viewer).values_list("pk", flat=True))
    rows = (
        baselines.attempts()
        .filter(Q(task__in=only) if only else Q(), solver__isnull=False)
        .annotate(counts=counts, reward=official("reward"), at=Coalesce(official("created_at"), "ended_at"))
        .order_by("created_at")
        .values_list(
            *("pk", "task", "solver", "state", "banked_seconds", "reward", "at"),
            *("assessment__fair", "assessment__created_at", "counts"),
        )
    )
    attempts, seen = [], set()
    for *fields, counted in rows:
        attempt = Attempt._make([*fields, (fields[1], fields[2]) not in seen])
        seen.add((attempt.task, attempt.solver))
        if counted and attempt.id not in withheld:
            attempts.append(attempt)
    return attempts


def signals(attempts: list[Attempt]) -> Iterator[Signal]:
    by_task = defaultdict(list)
    for attempt in attempts:
        by_task[attempt.task].append(attempt)
    for task, own in by_task.items():
        passes, failures = [each for each in own if each.passed], [each for each in own if each.failed]
        people = len({each.solver for each in failures})
        if not passes and people >= rules.LEAST_PEOPLE:
            yield Signal(task, rules.FAILS, people, people, max(each.at for each in failures))
        if fast := [each.at for each in passes if each.fast]:
            yield Signal(task, rules.FAST, len(fast), sum(each.first for each in passes), max(fast))
        asked = {each.solver: each for each in own if each.fair}  # each person's last word
        if unfair := [
            each.assessed_at or each.at for each in asked.values() if each.fair == Assessment.Fair.NO
        ]:
            yield Signal(task, rules.UNFAIR, len(unfair), len(asked), max(unfair))
