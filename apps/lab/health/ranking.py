"""Tasks with their signals and decisions, most suspect first."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from django.db.models import Q, QuerySet

from apps.accounts.models import User
from apps.lab.health import from_attempts, from_audits, from_reviews
from apps.lab.health.signals import Signal
from apps.tasks import decisions
from apps.tasks.models import Decision, Standing, Task

SUSPECT, CLEAR = "suspect", "clear"
FEW = 500  # for so many tasks, the evidence on the others is not read


class Kind(NamedTuple):
    """All that the filters know of a task."""

    family: str
    states: tuple[str, ...]  # a task that has come back is a suspect and still has its decision
    signals: tuple[str, ...]  # those that earn no points come last


@dataclass(slots=True)
class Row:
    id: str
    kind: Kind
    signals: Sequence[Signal] = ()  # those that earn points
    points: int = 0
    decided_at: datetime | None = None

    @property
    def is_back(self) -> bool:
        return self.decided_at is not None and SUSPECT in self.kind.states


@dataclass(frozen=True)
class Ranking:
    """Most tasks have neither points nor a decision. They come last, and get a row only once shown."""

    rows: Sequence[Row]
    quiet: Mapping[Kind, set[str]]

    def __len__(self) -> int:
        return len(self.rows) + sum(map(len, self.quiet.values()))

    def __iter__(self) -> Iterator[Row]:
        yield from self.rows
        kinds = {task_id: kind for kind, ids in self.quiet.items() for task_id in ids}
        for task_id in sorted(kinds):
            yield Row(task_id, kinds[task_id])

    @cached_property
    def kinds(self) -> Counter[Kind]:
        return Counter(row.kind for row in self.rows) + Counter(
            {k: len(ids) for k, ids in self.quiet.items()}
        )

    def where(self, holds: Callable[[Kind], bool]) -> "Ranking":
        kept = set(filter(holds, self.kinds))
        quiet = {kind: ids for kind, ids in self.quiet.items() if kind in kept}
        return Ranking([row for row in self.rows if row.kind in kept], quiet)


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
        shown, row = [], self.row
        rest = (Signal(row.id, name, 0, 0, None) for name in row.kind.signals[len(row.signals) :])
        for signal in sorted([*row.signals, *rest], key=lambda each: (-each.points, each.name)):
            probes = self.detail.probes.get(signal.name, []) if self.detail else []
            if self.detail and probes:
                signal = signal._replace(cases=len(probes), out_of=max(self.detail.ran, len(probes)))
            shown.append((signal, probes, row.is_back and _is_new(signal, row.decided_at)))
        return shown


def rank(tasks: QuerySet[Task], viewer: User) -> Ranking:
    if not (families := dict(tasks.order_by().values_list("pk", "family").iterator())):
        return Ranking([], {})
    only = list(families) if len(families) <= FEW else []
    found = defaultdict(list)
    audited, expected = from_audits.read(only)
    people = from_attempts.signals(from_attempts.read(viewer, only))
    for signal in chain(audited, people, from_reviews.signals(only)):
        found[signal.task].append(signal)
    decided = {
        task: (kind, at) for task, kind, at in decisions.in_force().values_list("task", "kind", "created_at")
    }
    gone = Task.objects.filter(Q(pk__in=only) if only else Q(), standing=Standing.DROPPED)
    dropped, rows = set(gone.values_list("pk", flat=True)), []
    for task_id in sorted(families.keys() & {*found, *decided}):
        signals, (decision, at) = found[task_id], decided.get(task_id, ("", None))
        names, points, is_new = [], 0, False
        for signal in signals:
            names.append(signal.name)
            points += signal.points
            is_new = is_new or _is_new(signal, at)
        names += [name for name, ids in expected.items() if task_id in ids]
        states: tuple[str, ...] = (decision,) if decision else ()
        # More evidence against a task that is out already asks nothing of anybody.
        if is_new and task_id not in dropped and decision != Decision.Kind.DROPPED:
            states += (SUSPECT,)
        kind = Kind(families.pop(task_id), states or (CLEAR,), tuple(names))
        rows.append(Row(task_id, kind, signals, points, at))
    rows.sort(key=lambda row: (SUSPECT not in row.kind.states, -row.points))  # and then still by id
    return Ranking(rows, _by_kind(families, expected))


def _by_kind(families: Mapping[str, str], expected: Mapping[str, frozenset[str]]) -> dict[Kind, set[str]]:
    """Of tasks with neither points nor a decision."""
    by_family = defaultdict(set)
    for task_id, family in families.items():
        by_family[family].add(task_id)
    kinds = {Kind(family, (CLEAR,), ()): ids for family, ids in by_family.items()}
    for name, having in expected.items():
        for kind, ids in list(kinds.items()):
            kinds[kind._replace(signals=(*kind.signals, name))] = moved = ids & having
            ids -= moved
    return {kind: ids for kind, ids in kinds.items() if ids}


def describe(chosen: Iterable[Row]) -> list[Shown]:
    rows = list(chosen)
    ids = [row.id for row in rows]
    tasks, details = Task.objects.in_bulk(ids), from_audits.details(ids)
    latest = {
        each.task_id: each for each in decisions.in_force().filter(task__in=ids).select_related("author")
    }
    return [Shown(row, tasks[row.id], latest.get(row.id), details.get(row.id)) for row in rows]


def _is_new(signal: Signal, decided_at: datetime | None) -> bool:
    return signal.at is not None and (decided_at is None or signal.at > decided_at)
