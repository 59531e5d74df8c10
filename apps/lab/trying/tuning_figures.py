"""What a judge test found. Every figure has its denominator, and an interval that allows for clustering."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from apps.families import FAMILIES
from apps.lab.models.trying import Run
from apps.reviews.agreement import measures, wording
from apps.reviews.panel import agree


class Scores(NamedTuple):
    pk: int
    submission: UUID
    people: float
    before: float | None
    first: float | None
    second: float | None

    def is_right(self, score: float | None) -> bool | None:
        return None if score is None else agree(self.people, score)

    @property
    def outcome(self) -> str:
        was, now = self.is_right(self.before), self.is_right(self.first)
        if now is None:
            return "silent"
        if was is None or was == now:
            return "right" if now else "wrong"
        return "mended" if now else "broken"

    @property
    def wavers(self) -> bool | None:
        return None if self.first is None or self.second is None else not agree(self.first, self.second)

    @property
    def views(self) -> set[str]:
        """The lists that hold it."""
        others = {"changed": self.outcome in ("mended", "broken"), "wavers": self.wavers}
        return {self.outcome, *(name for name, holds in others.items() if holds)}


@dataclass(frozen=True)
class Figure:
    name: str
    value: str
    basis: str  # its denominator
    interval: str


OUTCOMES = {
    "mended": "Mended",
    "broken": "Broken",
    "wrong": "Still wrong",
    "right": "Still right",
    "silent": "No verdict",
}


def scores_of(run: Run, held_out: bool) -> list[Scores]:
    readings = run.readings.filter(held_out=held_out, done=True).order_by("pk")
    return [
        Scores(*row)
        for row in readings.values_list("pk", "item__submission", "people", "before", "first", "second")
    ]


def figures_of(run: Run, rows: Sequence[Scores]) -> list[Figure]:
    answered = [row for row in rows if row.first is not None]
    paired = [row for row in answered if row.before is not None]
    was_right = [row for row in paired if row.is_right(row.before)]
    was_wrong = [row for row in paired if not row.is_right(row.before)]
    figures = [
        _rate("Agreed with people before", paired, lambda row: row.is_right(row.before)),
        _rate("Agrees now, on the same items", paired, lambda row: row.is_right(row.first)),
        _rate("Mended, of those that were wrong", was_wrong, lambda row: row.outcome == "mended"),
        _rate("Broken, of those that were right", was_right, lambda row: row.outcome == "broken"),
    ]
    if FAMILIES[run.family].scored:
        errors = [round(10 * ((row.first or 0) - row.people), 6) for row in answered]
        figures += [
            _mean("Bias now, in points", errors),
            _mean("Absolute error now", [abs(e) for e in errors]),
        ]
    else:
        figures += [
            _rate("False passes now", [row for row in answered if not row.people], lambda row: row.first),
            _rate("False fails now", [row for row in answered if row.people], lambda row: not row.first),
        ]
    repeated = [row for row in rows if row.wavers is not None]
    return [
        *figures,
        _rate("Flips when the same prompt is repeated", repeated, lambda row: row.wavers),
        _rate("No verdict", rows, lambda row: row.first is None),
    ]


def _rate(name: str, rows: Sequence[Scores], holds: Callable[[Scores], object]) -> Figure:
    clusters = defaultdict(list)
    for row in rows:
        clusters[row.submission].append(bool(holds(row)))
    counts = [(sum(each), len(each)) for each in clusters.values()]
    hits = sum(each for each, _ in counts)
    value = wording.number(hits / len(rows) if rows else None, ".1%")
    return Figure(name, value, f"{hits:,} of {len(rows):,}", _span(measures.rate_interval(counts), ".1%"))


def _mean(name: str, values: Sequence[float]) -> Figure:
    interval = _span(measures.mean_interval(values), "z.2f")
    return Figure(name, wording.number(measures.mean(values)), f"n = {len(values):,}", interval)


def _span(interval: list[float] | None, form: str) -> str:
    return f"{interval[0]:{form}} to {interval[1]:{form}}" if interval else wording.NONE
