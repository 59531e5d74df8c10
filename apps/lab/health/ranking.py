"""Tasks with their signals and decisions, most suspect first."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from typing import NamedTuple

from django.db.models import QuerySet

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
    signals: tuple[str, ...]


@dataclass(slots=True)
class Row:
    id: str
    kind: Kind
    signals: Sequence[Signal]
    points: int = 0
    decided_at: datetime | None = None

    @property
    def is_back(self) -> bool:
        return self.decided_at is not None and SUSPECT in self.kind.states


@dataclass(frozen=True)
class Ranking:
    """Most tasks have neither points nor a decision. They come last, and get a row only once shown."""

    rows: Sequence[Row]
    quiet: Mapping[Kind, Sequence[str]]

    def __len__(self) -> int:
        return len(self.rows) + sum(map(len, self.quiet.values()))

    def __iter__(self) -> Iterator[Row]:
        yield from self.rows
        kinds = {task_id: kind for kind, ids in self.quiet.items() for task_id in ids}
        for task_id in sorted(kinds):
            yield Row(task_id, kinds[task_id], _without_points(task_id, kinds[task_id].signals))

    def kinds(self) -> Counter[Kind]:
        return Counter(row.kind for row in self.rows) + Counter(
            {k: len(ids) for k, ids in self.quiet.items()}
        )

    def where(self, holds: Callable[[Kind], bool]) -> "Ranking":
        kept = set(filter(holds, self.kinds()))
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
        shown = []
        for signal in sorted(self.row.signals, key=lambda each: (-each.points, each.name)):
            probes = self.detail.probes.get(signal.name, []) if self.detail else []
            if self.detail and probes:
                signal = signal._replace(cases=len(probes), out_of=max(self.detail.ran, len(probes)))
            shown.append((signal, probes, self.row.is_back and _is_new(signal, self.row.decided_at)))
        return shown


def rank(tasks: QuerySet[Task], viewer: User) -> Ranking:
    if not (first := list(tasks.order_by().values_list("pk", flat=True)[: FEW + 1])):
        return Ranking([], {})
    only = first if len(first) <= FEW else []
    found = defaultdict(list)
    people = from_attempts.signals(from_attempts.read(viewer, only))
    for signal in chain(from_audits.signals(only), people, from_reviews.signals(only)):
        found[signal.task].append(signal)
    expected = from_audits.expected(only)
    decided = {
        task: (kind, at) for task, kind, at in decisions.in_force().values_list("task", "kind", "created_at")
    }
    rows, quiet = [], defaultdict(list)
    for task_id, family, standing in tasks.order_by().values_list("pk", "family", "standing").iterator():
        names = expected.get(task_id, ())
        if task_id not in found and task_id not in decided:
            quiet[family, names].append(task_id)
            continue
        signals, (decision, at) = found[task_id], decided.get(task_id, ("", None))
        states: tuple[str, ...] = (decision,) if decision else ()
        # More evidence against a task that is out already asks nothing of anybody.
        is_out = standing == Standing.DROPPED or decision == Decision.Kind.DROPPED
        if not is_out and any(_is_new(signal, at) for signal in signals):
            states += (SUSPECT,)
        signals += _without_points(task_id, names)
        kind = Kind(family, states or (CLEAR,), tuple([signal.name for signal in signals]))
        rows.append(Row(task_id, kind, signals, sum([signal.points for signal in signals]), at))
    rows.sort(key=lambda row: (SUSPECT not in row.kind.states, -row.points, row.id))
    return Ranking(rows, {Kind(family, (CLEAR,), names): ids for (family, names), ids in quiet.items()})


def describe(chosen: Iterable[Row]) -> list[Shown]:
    rows = list(chosen)
    ids = [row.id for row in rows]
    tasks, details = Task.objects.in_bulk(ids), from_audits.details(ids)
    latest = {
        each.task_id: each for each in decisions.in_force().filter(task__in=ids).select_related("author")
    }
    return [Shown(row, tasks[row.id], latest.get(row.id), details.get(row.id)) for row in rows]


def _without_points(task_id: str, names: Iterable[str]) -> list[Signal]:
    return [Signal(task_id, name, 0, 0, None) for name in names]


def _is_new(signal: Signal, decided_at: datetime | None) -> bool:
    return signal.at is not None and (decided_at is None or signal.at > decided_at)
