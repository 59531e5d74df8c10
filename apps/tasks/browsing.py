"""Choosing among tasks by search and facets, in a number of queries that does not depend on the result."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.db.models import Case, Count, Q, QuerySet, Value, When

from apps.tasks import search, splits
from apps.tasks.models import Family, Standing, Task

UNTRIED = "untried"
STATUSES = {UNTRIED: "Not tried", "in_progress": "In progress", "solved": "Solved", "tried": "Tried"}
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
_COLUMNS = ("family", "language", "category", "programming_language", "standing")  # as in the index


@dataclass(frozen=True)
class Selection:
    text: str = ""
    chosen: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by facet; any of a facet's will do
    # A person's tasks in each status but UNTRIED, as conditions. The first that holds counts, and the
    # last includes all the others.
    statuses: Mapping[str, Q] = field(default_factory=dict)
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
        return Case(
            *(When(holds, then=Value(name)) for name, holds in self.statuses.items()), default=Value(UNTRIED)
        )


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


def ranked(selection: Selection) -> QuerySet[Task]:
    """Matches in the id or title come first. Samples lead, as they are where to begin."""
    ranks = [Q(standing=Standing.SAMPLE)]
    if text := selection.text.strip():
        in_heading = search.matching(selection.text, heading_only=True)
        ranks = [Q(pk=text), in_heading]
    rank = Case(*(When(holds, then=place) for place, holds in enumerate(ranks)), default=len(ranks))
    return matches(selection).order_by(rank, "pk")


def count(selection: Selection) -> tuple[int, dict[str, list[Option]]]:
    """The number of matches, and each facet's options, counted with the other facets' choices applied."""
    allowed = selection.allowed()
    total = 0
    tallies: dict[str, Counter[str]] = {facet.column: Counter() for facet in FACETS}
    for group, size in _groups(selection).items():
        values = dict(zip((*_COLUMNS, "status"), group, strict=True))
        failing = [column for column in allowed if values[column] not in allowed[column]]
        total += 0 if failing else size
        if len(failing) <= 1:
            for column in failing or values:
                tallies[column][values[column]] += size
    options = {
        facet.name: _options(facet, +tallies[facet.column], selection.chosen.get(facet.name, []))
        for facet in FACETS
    }
    return total, options


def _groups(selection: Selection) -> Counter[tuple[str, ...]]:
    """All matches are counted from the index as untried. The few that a person has tried are then moved."""
    found = Task.objects.filter(search.matching(selection.text))
    everything = found.values_list(*_COLUMNS).annotate(size=Count("*"))
    groups: Counter[tuple[str, ...]] = Counter({(*group, UNTRIED): size for *group, size in everything})
    for touched in list(selection.statuses.values())[-1:]:
        mine = found.filter(touched).annotate(status=selection.status())
        for *group, status, size in mine.values_list(*_COLUMNS, "status").annotate(size=Count("*")):
            groups[(*group, UNTRIED)] -= size
            groups[(*group, status)] += size
    return groups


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
