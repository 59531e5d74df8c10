"""The page's filters. Each choice is counted under the choices made in the others."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from django.http import QueryDict

from apps.lab.health.ranking import CLEAR, SUSPECT, Row
from apps.lab.health.signals import EXPECTED, RULES
from apps.tasks.models import Decision, Family

ALL = "all"


@dataclass(frozen=True)
class Facet:
    label: str
    choices: Mapping[str, str]
    of: Callable[[Row], Collection[str]]


@dataclass(frozen=True)
class Option:
    label: str
    count: int
    query: str
    chosen: bool


FACETS = {
    "state": Facet(
        "State",
        {SUSPECT: "Suspect", **dict(Decision.Kind.choices), CLEAR: "Not suspected"},
        lambda row: row.states,
    ),
    "signal": Facet(
        "Signal",
        {name: rule.label for name, rule in RULES.items()},
        lambda row: [each.name for each in row.signals],
    ),
    "family": Facet("Family", {each.value: str(each.label) for each in Family}, lambda row: (row.family,)),
}


def chosen_in(query: QueryDict) -> dict[str, str]:
    """Suspects by default, but a search finds any task."""
    chosen = {"state": ALL if query.get("q", "").strip() else SUSPECT, "signal": ALL, "family": ALL}
    for name, facet in FACETS.items():
        if (value := query.get(name, "")) in (ALL, *facet.choices):
            chosen[name] = value
    return chosen


def needs_every_task(chosen: Mapping[str, str]) -> bool:
    """Whether the list or a count depends on more than the number of tasks without points or a decision."""
    return chosen["state"] in (ALL, CLEAR) or chosen["signal"] in EXPECTED.values()


def narrowed(rows: list[Row], chosen: Mapping[str, str]) -> list[Row]:
    for name, value in chosen.items():
        if value != ALL:
            values_of = FACETS[name].of
            rows = [row for row in rows if value in values_of(row)]
    return rows


def options(rows: list[Row], sizes: Mapping[str, int], query: QueryDict) -> dict[str, list[Option]]:
    """`sizes` has each family's number of tasks. Those that have no row are not suspected."""
    chosen, groups = chosen_in(query), {}
    alike = Counter((row.family, row.states, tuple([each.name for each in row.signals])) for row in rows)
    for family, size in (Counter(sizes) - Counter(row.family for row in rows)).items():
        alike[family, (CLEAR,), ()] += size
    kinds = [
        ({"family": (family,), "state": states, "signal": names}, n)
        for (family, states, names), n in alike.items()
    ]
    for name, facet in FACETS.items():
        counts: Counter[str] = Counter()
        for kind, size in kinds:
            if all(other == name or value in (ALL, *kind[other]) for other, value in chosen.items()):
                counts.update(dict.fromkeys((ALL, *kind[name]), size))
        groups[facet.label] = [
            Option(label, counts[value], _with(query, name, value), value == chosen[name])
            for value, label in {ALL: "All", **facet.choices}.items()
            if counts[value] or value in (ALL, chosen[name]) or name == "state"
        ]
    return groups


def _with(query: QueryDict, name: str, value: str) -> str:
    query = query.copy()
    query.pop("page", None)
    query[name] = value
    return query.urlencode()
