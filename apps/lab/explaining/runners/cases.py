"""One test's result."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice

FAILED, ERROR, SKIPPED, PASSED = OUTCOMES = ("failed", "error", "skipped", "passed")
MOST = 50_000


@dataclass(frozen=True)
class Case:
    name: str
    outcome: str
    detail: str = ""

    @property
    def is_failure(self) -> bool:
        return self.outcome in (FAILED, ERROR)

    @property
    def has_trace(self) -> bool:
        return "\n" in self.detail or len(self.detail) > 200

    @property
    def tone(self) -> str:
        return "bad" if self.is_failure else "good" if self.outcome == PASSED else ""


def ordered(cases: Iterable[Case]) -> list[Case]:
    """Tests that share a name are numbered, so that two runs can be paired by name."""
    seen: Counter[str] = Counter()
    named = []
    for case in islice(cases, 20 * MOST):
        seen[case.name] += 1
        named.append(replace(case, name=f"{case.name} ({seen[case.name]})") if seen[case.name] > 1 else case)
    return sorted(named, key=lambda case: OUTCOMES.index(case.outcome))[:MOST]


def merged(cases: Iterable[Case]) -> Iterable[Case]:
    """For a runner that names a test both as it runs and in its summary. The worse outcome stands."""
    known: dict[str, Case] = {}
    for case in cases:
        earlier = known.get(case.name, case)
        outcome = min(case.outcome, earlier.outcome, key=OUTCOMES.index)
        known[case.name] = Case(case.name, outcome, case.detail or earlier.detail)
    return known.values()
