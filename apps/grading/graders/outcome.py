"""What a grader is given, and what it gives back."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Literal

from apps.sandboxes.box import MIB, Box, Result
from apps.tasks.rubrics import Rubric

from .counts import Counts
from .judge import Exchange, Judge

OUTPUT_LIMIT = 50 * MIB
# Marks of an item that is for the judge.
NO_JUDGE, NO_VERDICT, LEFT_OUT, BY_PEOPLE = "no judge", "no verdict", "left out", "by people"


@dataclass(frozen=True)
class Step:
    name: str
    command: str
    result: Result


@dataclass(frozen=True)
class Materials:
    """A knowledge-work task and the work on it. Files are named `workspace/…` and `system/…`."""

    rubric: Rubric
    helpers: str  # the text of _helpers.py
    before: Mapping[str, bytes]
    after: Mapping[str, bytes]


@dataclass
class Trial:
    """One run of a grader against one submission."""

    answer: str
    submitted: Callable[[], AbstractContextManager[Box]]  # a fresh copy of the frozen file system
    original: Callable[[], AbstractContextManager[Box]]  # the task as it was before the solver began
    say: Callable[[str], None]  # progress, which the solver sees
    materials: Callable[[], Materials]
    helper: Callable[[], AbstractContextManager[Box]]  # an empty container with the Office and PDF libraries
    options: Mapping[str, Any] = field(default_factory=dict)  # of the grader's version
    changes: Mapping[str, Any] = field(default_factory=dict)  # of the task's amendment
    begun_at: float = 0  # by the engine's clock; a file that is older is not the solver's
    judge: Judge | None = None
    earlier: Sequence["Item"] = ()  # verdicts to repeat, in place of asking the judge or running the rule
    steps: list[Step] = field(default_factory=list)
    was_copied: bool = False  # the submission's image was found, so a fault from here on may be of its making
    refusal: "Outcome | None" = None  # in place of such a fault, while no hidden test has begun

    def run(
        self,
        box: Box,
        name: str,
        command: Sequence[str],
        *,
        cwd: str,
        timeout: float,
        stdin: bytes | None = None,
        shown: str = "",
    ) -> Result:
        """Run a command and keep it, with its output, as a step of the grade."""
        self.say(name)
        result = box.run(command, cwd=cwd, stdin=stdin, timeout=timeout, limit=OUTPUT_LIMIT)
        self.steps.append(Step(name, shown or shlex.join(command), result))
        return result


@dataclass(frozen=True)
class Item:
    id: str
    score: float | None
    weight: float
    detail: str
    hash: str = ""
    method: str = ""
    tier: str = ""
    question: str = ""
    anchor: str = ""
    mark: str = ""  # what was unusual, such as "raised"
    exchanges: Sequence[Exchange] = ()
    reused_from: int | None = None  # the stored verdict that this repeats


@dataclass(frozen=True)
class ItemCounts:
    passed: int
    partial: int
    failed: int
    undecided: int


@dataclass(frozen=True)
class Suspicion:
    """Shown beside the reward. It never changes it."""

    code: str
    message: str


@dataclass(frozen=True)
class Outcome:
    """All but `items` and `effects` may be shown to the solver, so it names no test and no item."""

    status: Literal["graded", "pending", "rejected", "fault"]
    summary: str
    reward: float | None = None
    exit_code: int | None = None
    counts: Counts | ItemCounts | None = None
    items: Sequence[Item] = ()
    warnings: Sequence[Suspicion] = ()
    in_the_way: Sequence[str] = ()
    bounds: tuple[float, float] | None = None  # of a pending reward
    effects: Mapping[str, Any] | None = None  # what changed in the workspace and the tables
    breakdown: Mapping[str, Any] | None = None  # for the family's own grade page
