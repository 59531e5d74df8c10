"""The page's filters. Each choice is counted under the choices made in the others."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from django.http import QueryDict

from apps.lab.health.ranking import CLEAR, SUSPECT, Kind, Ranking
from apps.lab.health.signals import RULES
from apps.tasks.models import Decision, Family

ALL = "all"


@dataclass(frozen=True)
class Facet:
    label: str
    choices: Mapping[str, str]


@dataclass(frozen=True)
class Option:
    label: str
    count: int
    query: str
    chosen: bool


FACETS = {
    "state": Facet("State", {SUSPECT: "Suspect", **dict(Decision.Kind.choices), CLEAR: "Not suspected"}),
    "signal": Facet("Signal", {name: rule.label for name, rule in RULES.items()}),
    "family": Facet("Family", {each.value: str(each.label) for each in Family}),
}


def chosen_in(query: QueryDict) -> dict[str, str]:
    """Suspects by default, but a search finds any task."""
    chosen = {"state": ALL if query.get("q", "").strip() else SUSPECT, "signal": ALL, "family": ALL}
    for name, facet in FACETS.items():
        if (value := query.get(name, "")) in (ALL, *facet.choices):
            chosen[name] = value
    return chosen


def narrowed(ranking: Ranking, chosen: Mapping[str, str]) -> Ranking:
    return ranking.where(lambda kind: _fits(kind, chosen))


def options(ranking: Ranking, query: QueryDict) -> dict[str, list[Option]]:
    chosen, kinds, groups = chosen_in(query), ranking.kinds, {}
    for name, facet in FACETS.items():
        counts: Counter[str] = Counter()
        for kind, size in kinds.items():
            if _fits(kind, chosen | {name: ALL}):
                counts.update(dict.fromkeys(_values(kind)[name], size))
        groups[facet.label] = [
            Option(label, counts[value], _with(query, name, value), value == chosen[name])
            for value, label in {ALL: "All", **facet.choices}.items()
            if counts[value] or value in (ALL, chosen[name]) or name == "state"
        ]
    return groups


def _values(kind: Kind) -> dict[str, tuple[str, ...]]:
    return {"state": (ALL, *kind.states), "signal": (ALL, *kind.signals), "family": (ALL, kind.family)}


def _fits(kind: Kind, chosen: Mapping[str, str]) -> bool:
    return all(chosen[name] in values for name, values in _values(kind).items())


def _with(query: QueryDict, name: str, value: str) -> str:
    query = query.copy()
    query.pop("page", None)
    query[name] = value
    return query.urlencode()
