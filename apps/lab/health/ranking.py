"""Tasks with their signals and decisions, most suspect first."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain

from django.db.models import QuerySet

from apps.accounts.models import User
from apps.lab.health import from_attempts, from_audits, from_reviews
from apps.lab.health.signals import Signal
from apps.tasks import decisions
from apps.tasks.models import Decision, Standing, Task

SUSPECT, CLEAR = "suspect", "clear"
FEW = 500  # for so many tasks, the evidence on the others is not read
MOST_NAMED = 20_000  # tasks in one query


@dataclass(slots=True)
class Row:
    id: str
    family: str
    signals: Sequence[Signal]
    points: int
    states: tuple[str, ...]  # a task that has come back is a suspect and still has its decision
    decided_at: datetime | None

    @property
    def is_back(self) -> bool:
        return self.decided_at is not None and SUSPECT in self.states


@dataclass(frozen=True)
class Shown:
    """A row with what its page says of it."""

    row: Row
    task: Task
    decision: Decision | None
    detail: from_audits.Detail | None

    @property
    def signals(self) -> list[tuple[Signal, list[str], bool]]:
        """Each with the probes that found it, and whether it is newer than the decision."""
        shown = []
        for signal in sorted(self.row.signals, key=lambda each: (-each.points, each.name)):
            probes = self.detail.probes.get(signal.name, []) if self.detail else []
            if self.detail and probes:
                signal = signal._replace(cases=len(probes), out_of=max(self.detail.ran, len(probes)))
            shown.append((signal, probes, self.row.is_back and _is_new(signal, self.row.decided_at)))
        return shown


def rank(tasks: QuerySet[Task], viewer: User, *, every: bool = True) -> list[Row]:
    """Without `every`, tasks that have neither points nor a decision may be left out. Most have neither."""
    if not (first := list(tasks.order_by().values_list("pk", flat=True)[: FEW + 1])):
        return []
    only = first if len(first) <= FEW else []
    found = defaultdict(list)
    people = from_attempts.signals(from_attempts.read(viewer, only))
    for signal in chain(from_audits.signals(only), people, from_reviews.signals(only)):
        found[signal.task].append(signal)
    decided = {
        task: (kind, at) for task, kind, at in decisions.in_force().values_list("task", "kind", "created_at")
    }
    if not (every or only) and len(only := sorted({*found, *decided})) <= MOST_NAMED:
        tasks = tasks.filter(pk__in=only)
    if not (listed := list(tasks.values_list("pk", "family", "standing"))):
        return []
    for signal in from_audits.expected(only if len(only) <= MOST_NAMED else ()):
        found[signal.task].append(signal)
    rows = []
    for task_id, family, standing in listed:
        signals, (kind, at) = found.get(task_id, ()), decided.get(task_id, ("", None))
        points = sum([signal.points for signal in signals])
        states: tuple[str, ...] = (kind,) if kind else ()
        if points and standing != Standing.DROPPED and any(_is_new(signal, at) for signal in signals):
            states += (SUSPECT,)
        rows.append(Row(task_id, family, signals, points, states or (CLEAR,), at))
    return sorted(rows, key=lambda row: (SUSPECT not in row.states, -row.points, row.id))


def describe(rows: Sequence[Row]) -> list[Shown]:
    ids = [row.id for row in rows]
    tasks, details = Task.objects.in_bulk(ids), from_audits.details(ids)
    latest = {
        each.task_id: each for each in decisions.in_force().filter(task__in=ids).select_related("author")
    }
    return [Shown(row, tasks[row.id], latest.get(row.id), details.get(row.id)) for row in rows]


def _is_new(signal: Signal, decided_at: datetime | None) -> bool:
    return signal.at is not None and (decided_at is None or signal.at > decided_at)
