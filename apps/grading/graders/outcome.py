"""What a grader is given, and what it gives back."""

import shlex
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Literal

from apps.sandboxes.box import MIB, Box, Result

from .counts import Counts

OUTPUT_LIMIT = 50 * MIB


@dataclass(frozen=True)
class Step:
    name: str
    command: str
    result: Result


@dataclass
class Trial:
    """One run of a grader against one submission."""

    answer: str
    submitted: Callable[[], AbstractContextManager[Box]]  # a fresh copy of the frozen file system
    original: Callable[[], AbstractContextManager[Box]]  # the task as it was before the solver began
    say: Callable[[str], None]  # progress, which the solver sees
    steps: list[Step] = field(default_factory=list)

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


@dataclass(frozen=True)
class Suspicion:
    """Shown beside the reward. It never changes it."""

    code: str
    message: str


@dataclass(frozen=True)
class Outcome:
    """All of this but `items` may be shown to the solver, so it never quotes a test's name or output."""

    status: Literal["graded", "pending", "rejected", "fault"]
    summary: str
    reward: float | None = None
    exit_code: int | None = None
    counts: Counts | None = None
    items: Sequence[Item] = ()
    warnings: Sequence[Suspicion] = ()
    in_the_way: Sequence[str] = ()
