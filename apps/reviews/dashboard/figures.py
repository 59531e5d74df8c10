"""Reward and time over a set of attempts, with what was left out of each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from math import nextafter
from statistics import fmean, median, quantiles

from apps.charts import Chart, Estimate, Part, histogram
from apps.episodes.baselines import OBJECTIONS
from apps.reviews.agreement.measures import exact_interval
from apps.reviews.dashboard.attempts import Attempt, Outcome, grouped
from apps.tasks.models import Family

REWARD_EDGES = (nextafter(0, 1), 0.25, 0.5, 0.75, 1)
REWARD_LABELS = ("0", "<0.25", "<0.5", "<0.75", "<1", "1")
MINUTE_EDGES = (2, 5, 10, 20, 40, 80)
MINUTE_LABELS = (*(f"<{edge}" for edge in MINUTE_EDGES), f"≥{MINUTE_EDGES[-1]}")
UNFINISHED = (Outcome.GIVEN_UP, Outcome.EXPIRED)
CONFIDENCES = range(1, 6)


class Mean:
    """Of pairs of a task and a reward. Each task weighs the same, however often it was tried."""

    def __init__(self, rewards: Iterable[tuple[str, float]]) -> None:
        self._by_task = defaultdict(list)
        for task, reward in rewards:
            self._by_task[task].append(reward)
        self.rewards = [reward for rewards in self._by_task.values() for reward in rewards]
        self.tasks, self.attempts = len(self._by_task), len(self.rewards)

    def __bool__(self) -> bool:
        return self.tasks > 0

    @cached_property
    def value(self) -> float:
        return fmean(map(fmean, self._by_task.values()))

    @property
    def over_attempts(self) -> float:
        return fmean(self.rewards)

    @property
    def differs_over_attempts(self) -> bool:
        return f"{self.value:.3f}" != f"{self.over_attempts:.3f}"

    @cached_property
    def estimate(self) -> Estimate:
        """Clopper and Pearson's interval. A bootstrap or Student's t has no width when all rewards are 1."""
        return Estimate(self.value, *exact_interval(self.value, self.tasks))


class Figures:
    """Only baselines enter a figure. The other attempts are counted in `left_out`."""

    def __init__(self, attempts: Sequence[Attempt]) -> None:
        self.attempts = attempts
        self.baselines = [each for each in attempts if not each.objection]
        self._rewards = [(each.task, each.reward) for each in self.baselines if each.reward is not None]
        self.seconds = [each.seconds for each in self.baselines if each.submission]

    @cached_property
    def outcomes(self) -> dict[str, int]:
        """Of all the attempts."""
        counts = Counter(each.outcome for each in self.attempts)
        return {outcome: counts[outcome] for outcome in Outcome.values}

    @property
    def submitted(self) -> int:
        return sum(each.submission is not None for each in self.attempts)

    @cached_property
    def mean(self) -> Mean:
        return Mean(self._rewards)

    @cached_property
    def mean_with_zeros(self) -> Mean:
        """What the mean would be if a give-up or an expiry were a 0."""
        return Mean(self._rewards + [(e.task, 0.0) for e in self.baselines if e.outcome in UNFINISHED])

    @property
    def left_out(self) -> list[Part]:
        """Every attempt that is not in the mean, once."""
        counts = Counter(each.objection or each.outcome for each in self.attempts)
        reasons = dict(Outcome.choices) | OBJECTIONS
        return [Part(reasons[key], counts[key]) for key in reasons if counts[key] and key != Outcome.GRADED]

    @property
    def reward_chart(self) -> Chart:
        return histogram(self.mean.rewards, REWARD_EDGES, REWARD_LABELS)

    @property
    def median_seconds(self) -> float | None:
        return median(self.seconds) if self.seconds else None

    @property
    def quartiles(self) -> list[float]:
        return quantiles(self.seconds, method="inclusive") if len(self.seconds) > 1 else []

    @property
    def time_chart(self) -> Chart:
        return histogram((seconds / 60 for seconds in self.seconds), MINUTE_EDGES, MINUTE_LABELS)

    @property
    def total_seconds(self) -> float:
        """Of all the attempts."""
        return sum(each.seconds for each in self.attempts)

    @property
    def assessed(self) -> int:
        """Of all the attempts: anybody may find a task unfair."""
        return sum(each.fair is not None for each in self.attempts)

    @property
    def unfair(self) -> int:
        return sum(each.fair == "no" for each in self.attempts)


def by_family(attempts: Sequence[Attempt]) -> dict[Family, Figures]:
    groups = grouped(attempts, lambda each: each.family)
    return {family: Figures(groups[family]) for family in Family if family in groups}


def by_confidence(attempts: Sequence[Attempt]) -> dict[int | None, Mean]:
    """Graded baselines. Those with no assessment are under None."""
    groups = grouped(attempts, lambda each: each.confidence)
    return {level: Figures(groups[level]).mean for level in (*CONFIDENCES, None)}


def called_unfair(attempts: Sequence[Attempt]) -> list[tuple[str, Figures]]:
    """The tasks, the most often first."""
    named = {each.task for each in attempts if each.fair == "no"}
    groups = grouped((each for each in attempts if each.task in named), lambda each: each.task)
    return sorted(
        ((task, Figures(group)) for task, group in groups.items()), key=lambda t: (-t[1].unfair, t[0])
    )
