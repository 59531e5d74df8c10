"""The statistics. Each is none where it is undefined.

SciPy and NLTK take a second to import, so only the function that needs one imports it.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from statistics import fmean, stdev

CONFIDENCE = 0.95
_TAIL = (1 - CONFIDENCE) / 2


def alpha(items: Iterable[Sequence[float]]) -> float | None:
    """Krippendorff's, with the interval distance. On passes and fails that is the nominal one too."""
    patterns = Counter(tuple(sorted(votes)) for votes in items if len(votes) > 1)
    if len({vote for votes in patterns for vote in votes}) < 2:
        return None
    return _alpha(tuple(sorted(patterns.items())))


@lru_cache(maxsize=256)  # the blind view, the settled view and a sole judge version ask for the same one
def _alpha(patterns: tuple[tuple[tuple[float, ...], int], ...]) -> float:
    from nltk.metrics import AnnotationTask, interval_distance

    items = (votes for votes, count in patterns for _ in range(count))
    data = ((rater, item, vote) for item, votes in enumerate(items) for rater, vote in enumerate(votes))
    return float(AnnotationTask(data, interval_distance).alpha())


def kappa(table: list[list[int]]) -> float | None:
    """Cohen's, from a square table of counts."""
    total, agreed = sum(map(sum, table)), [row[at] for at, row in enumerate(table)]
    if total in agreed:  # there are no items, or both sides only ever gave one verdict
        return None
    from scipy.stats.contingency import expected_freq

    by_chance = expected_freq(table).trace()
    return float((sum(agreed) - by_chance) / (total - by_chance))


def rate_interval(clusters: Sequence[tuple[int, int]]) -> list[float] | None:
    """The exact one, at the effective sample size. A cluster is one submission's errors and items."""
    if not clusters:
        return None
    rate = sum(errors for errors, _ in clusters) / sum(items for _, items in clusters)
    return list(exact_interval(rate, effective_size(clusters, rate)))


def exact_interval(rate: float, size: float) -> tuple[float, float]:
    """Clopper and Pearson's, for counts that need not be whole."""
    from scipy.special import betaincinv

    hits, misses = size * rate, size * (1 - rate)
    return (
        float(betaincinv(hits, misses + 1, _TAIL)) if hits > 0 else 0.0,
        float(betaincinv(hits + 1, misses, 1 - _TAIL)) if misses > 0 else 1.0,
    )


def effective_size(clusters: Sequence[tuple[int, int]], rate: float) -> float:
    """Korn and Graubard's, held between the sizes for wholly dependent and wholly independent items."""
    from scipy.stats import t

    count, total = len(clusters), sum(items for _, items in clusters)
    least = total**2 / sum(items**2 for _, items in clusters)
    if count == 1 or rate in (0, 1):  # nothing shows how alike a submission's items are
        return least
    variance = (
        count / (count - 1) * sum((errors - rate * items) ** 2 for errors, items in clusters) / total**2
    )
    size = min(rate * (1 - rate) / variance, total) if variance else total
    return max(size * float(t.isf(_TAIL, total - 1) / t.isf(_TAIL, count - 1)) ** 2, least)


def mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None


def mean_interval(values: Sequence[float]) -> list[float] | None:
    """Student's. Values that are all alike show no spread to build it from."""
    if len(set(values)) < 2:
        return None
    from scipy.stats import t

    error = stdev(values) / len(values) ** 0.5
    return [float(end) for end in t.interval(CONFIDENCE, len(values) - 1, fmean(values), error)]
