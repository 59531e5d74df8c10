"""Choosing among tasks by search and facets, in a number of queries that does not depend on the result."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, compress, count
from typing import Any

from django.db.models import Case, QuerySet, Value, When

from apps.tasks import roster, search, splits
from apps.tasks.models import Family, Standing, Task

UNTRIED = "untried"
STATUSES = {UNTRIED: "Not tried", "in_progress": "In progress", "solved": "Solved", "tried": "Tried"}
PRECEDENCE = ("in_progress", "solved", "tried")  # a task has the first that any of its attempts has
LANGUAGES = {"en": "English", "zh": "Chinese"}


@dataclass(frozen=True)
class Facet:
    name: str  # in the URL
    label: str
    column: str
    labels: Mapping[str, str] = field(default_factory=dict)  # the values that have a fixed order
    covers: Mapping[str, Sequence[str]] = field(default_factory=dict)  # choices that stand for several values

    def values(self, choices: Sequence[str]) -> set[str]:
        return {value for choice in choices for value in self.covers.get(choice, [choice])}


FACETS = (
    Facet("family", "Family", "family", dict(Family.choices)),
    Facet("status", "My status", "status", STATUSES),
    Facet("language", "Language", "language", LANGUAGES),
    Facet("programming_language", "Programming language", "programming_language"),
    Facet("category", "Category or industry", "category"),
    Facet("split", "Split", "standing", dict(Standing.choices), splits.STANDINGS),
)


@dataclass(frozen=True)
class Selection:
    text: str = ""
    chosen: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by facet; any of a facet's will do
    attempts: QuerySet[Any] | None = None  # a person's, each with a `task` and a `status` from PRECEDENCE
    with_dropped: bool = False

    def allowed(self) -> dict[str, set[str]]:
        """The values that each restricted column may have."""
        allowed = {
            each.column: each.values(self.chosen[each.name]) for each in FACETS if self.chosen.get(each.name)
        }
        if not self.with_dropped:
            allowed.setdefault("standing", set(Standing.values) - {Standing.DROPPED})
        return allowed

    def status(self) -> Case:
        if self.attempts is None:
            return Case(default=Value(UNTRIED))
        tasks = {name: self.attempts.filter(status=name).values("task") for name in PRECEDENCE}
        return Case(*(When(pk__in=tasks[name], then=Value(name)) for name in tasks), default=Value(UNTRIED))


@dataclass(frozen=True)
class Option:
    value: str
    label: str
    count: int
    chosen: bool


def matches(selection: Selection) -> QuerySet[Task]:
    conditions = {f"{column}__in": values for column, values in selection.allowed().items()}
    tasks = Task.objects.alias(status=selection.status())
    return tasks.filter(search.matching(selection.text), **conditions)


class Found:
    """The same tasks as `matches`, counted and ordered from the roster with one look-up of the text."""

    def __init__(self, selection: Selection) -> None:
        self._text = selection.text
        self._roster = tasks = roster.current()
        self._hits = tasks.hits(search.entries(self._text)) if self._text.strip() else b"\1" * len(tasks.ids)
        self.statuses = _statuses(selection)  # by id, of the tasks that are not UNTRIED
        groups, group_at = _with_statuses(tasks, self.statuses)
        self._group_at = group_at
        self._passing: set[int] = set()
        self.total = 0
        allowed = selection.allowed()
        tallies: dict[str, Counter[str]] = {facet.column: Counter() for facet in FACETS}
        for number, size in Counter(compress(group_at, self._hits)).items():
            values = dict(zip((*roster.COLUMNS, "status"), groups[number], strict=True))
            failing = [column for column in allowed if values[column] not in allowed[column]]
            if not failing:
                self._passing.add(number)
                self.total += size
            if len(failing) <= 1:
                for column in failing or values:
                    tallies[column][values[column]] += size
        # Each facet's options are counted with the other facets' choices applied.
        self.options = {
            facet.name: _options(facet, tallies[facet.column], selection.chosen.get(facet.name, []))
            for facet in FACETS
        }

    def ids(self) -> Iterator[str]:
        """The best first, and equals by id."""
        given = set()
        for place in chain(self._leading(), self._places()):
            if self._group_at[place] in self._passing and place not in given:
                given.add(place)
                yield self._roster.ids[place]

    def _places(self) -> Iterator[int]:
        return compress(count(), self._hits)

    def _leading(self) -> Iterator[int]:
        """Matches in the id or title. With no text the samples lead, as they are where to begin."""
        tasks = self._roster
        if text := self._text.strip():
            if text in tasks.by_id and self._hits[tasks.by_id[text]]:
                yield tasks.by_id[text]
            places = self._places()
            for mark in search.heading_marks(self._text):
                places = tasks.headed(mark, places)
            yield from places
        else:
            yield from tasks.samples


def _statuses(selection: Selection) -> dict[str, str]:
    if selection.attempts is None:
        return {}
    attempts = selection.attempts.order_by().values_list("task", "status")
    return dict(sorted(attempts, key=lambda attempt: -PRECEDENCE.index(attempt[1])))


def _with_statuses(tasks: roster.Roster, statuses: Mapping[str, str]) -> tuple[list[roster.Group], list[int]]:
    """The roster's groups and each place's, with the few tasks that a person has tried moved to new ones."""
    plain, group_at = list(tasks.groups), tasks.group_at.copy()
    groups = {(*group, UNTRIED): number for group, number in tasks.groups.items()}
    for task_id, status in statuses.items():
        if (place := tasks.by_id.get(task_id)) is not None:
            group_at[place] = groups.setdefault((*plain[group_at[place]], status), len(groups))
    return list(groups), group_at


def _options(facet: Facet, tally: Counter[str], chosen: Sequence[str]) -> list[Option]:
    by_size = sorted(tally, key=lambda value: (-tally[value], value))
    options = [
        Option(
            value,
            facet.labels.get(value, value),
            sum(tally[each] for each in facet.values([value])),
            value in chosen,
        )
        for value in dict.fromkeys([*facet.labels, *by_size, *chosen])
    ]
    return [option for option in options if option.value and (option.count or option.chosen)]
