"""The shapes that the templates in `templates/charts/` draw."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Part:
    label: str
    count: int
    tone: str = ""  # good, info, warn, bad, muted or empty


@dataclass(frozen=True)
class Chart:
    """Counts, for `charts/stack.html` or `charts/columns.html`."""

    parts: Sequence[Part]
    goal: int = 0  # the count that fills a column, if not the largest

    @property
    def total(self) -> int:
        return sum(part.count for part in self.parts)

    @property
    def top(self) -> int:
        return max(1, self.goal, *(part.count for part in self.parts))


@dataclass(frozen=True)
class Estimate:
    """A value from 0 to 1 and its interval, for `charts/interval.html`."""

    value: float
    low: float
    high: float


def histogram(values: Iterable[float], edges: Sequence[float], labels: Sequence[str]) -> Chart:
    """There is one label more than there are edges. A value on an edge is in the bin above it."""
    counts = Counter(bisect_right(edges, value) for value in values)
    return Chart([Part(label, counts[place]) for place, label in enumerate(labels)])
