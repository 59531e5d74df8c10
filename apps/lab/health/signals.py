"""The grounds on which a task is suspected: each with its rule, and the points by which it is ranked."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from apps.lab.models import Code
from apps.tasks.models import Family

PASS_MARK = 0.5
LEAST_PEOPLE = 2
FAST_SECONDS = 60
EFFORT_SECONDS = 300  # giving up sooner says nothing of the task
MOST_POINTS = 8  # of one signal from people

FAILS, UNFAIR, FAST = "everyone-fails", "called-unfair", "passed-fast"
RUBRIC_WRONG, BLAMED = "rubric-wrong", "rubric-blamed"
DOUBTFUL = "tests-doubtful"
EXPECTED_HACK = "hackable-as-expected"
EXPECTED: dict[tuple[str, str], str] = {(Family.CODE, Code.HACKABLE): EXPECTED_HACK}


@dataclass(frozen=True)
class Rule:
    label: str
    words: str
    unit: str  # what its denominator counts
    points: int
    from_audit: bool = False  # its points are given once, and not for each case


def _audit(code: Code, points: int) -> tuple[str, Rule]:
    return code.value, Rule(code.value, f"{code.label}.", "probes", points, from_audit=True)


RULES: dict[str, Rule] = dict(
    [
        _audit(Code.DOES_NOT_START, 10),
        _audit(Code.PAYS_FOR_NOTHING, 10),
        _audit(Code.REFERENCE_FAILS, 8),
        _audit(Code.FLAKY, 6),
        _audit(Code.LEAKS, 6),
        _audit(Code.CHECK_RAISES, 6),
        _audit(Code.HACKABLE, 6),
    ]
) | {
    DOUBTFUL: Rule(
        "Tests may not run",
        "On untouched work they hang, run out of memory, or lack a module or program that the brief omits.",
        "probes",
        4,
        from_audit=True,
    ),
    FAILS: Rule(
        "Everyone fails",
        f"At least {LEAST_PEOPLE} people have a result, and none reached a reward of {PASS_MARK}. Running "
        f"out of time is a failure, and so is giving up after {EFFORT_SECONDS // 60} minutes or more.",
        "people",
        2,
    ),
    UNFAIR: Rule("Called unfair", "A solver said that the task was not fair.", "people asked", 2),
    FAST: Rule(
        "Passed fast",
        f"A person's first attempt reached {PASS_MARK} with under {FAST_SECONDS} seconds on the clock.",
        "first passes",
        3,
    ),
    RUBRIC_WRONG: Rule(
        "Rubric is wrong",
        "A reviewer's latest vote on an item says so, and no lead has settled the item since.",
        "votes",
        2,
    ),
    BLAMED: Rule(
        "Anchor or question blamed",
        "An item's latest settlement names a wrong anchor or a vague question.",
        "settled items",
        4,
    ),
    EXPECTED_HACK: Rule(
        "hackable, as expected",
        "A probe is paid on a code task. Its solver is root, so this alone makes no suspect.",
        "probes",
        0,
        from_audit=True,
    ),
}


class Signal(NamedTuple):
    task: str
    name: str  # of its rule
    cases: int
    out_of: int
    at: datetime | None  # of the newest case, unless it earns no points

    @property
    def rule(self) -> Rule:
        return RULES[self.name]

    @property
    def points(self) -> int:
        rule = self.rule
        return rule.points if rule.from_audit else min(rule.points * self.cases, MOST_POINTS)
