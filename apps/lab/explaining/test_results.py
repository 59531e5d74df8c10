"""What a grade's stored output says of each test."""

import gzip
import re
from dataclasses import dataclass, field

from django.core.cache import cache

from apps.grading.graders.test_runs import REPORT_STEP, TEST_STEP
from apps.grading.models import Grade, Step
from apps.lab.explaining import runners
from apps.lab.explaining.runners.cases import Case

KEPT_SECONDS = 600
_GUARD = re.compile(r"anti_hack_guard: REJECT (\w{1,100}+):?([^\r\n]{0,1000}+)")


@dataclass(frozen=True)
class Rejection:
    reason: str
    path: str


@dataclass(frozen=True)
class Results:
    ran: bool = False
    cases: list[Case] = field(default_factory=list)
    rejection: Rejection | None = None
    lost: bool = False  # the output is gone from storage


def results_of(grade: Grade) -> Results:
    steps = {step.name: step for step in grade.steps.all()}
    if TEST_STEP not in steps:
        return Results()
    try:
        return (
            cache.get_or_set(f"test-results-{grade.job_id}", lambda: _read(steps), KEPT_SECONDS) or Results()
        )
    except (OSError, EOFError):
        return Results(ran=True, lost=True)


def unnamed(grade: Grade, results: Results) -> int:
    """How many tests the runner counted without naming them."""
    return max(0, sum((grade.counts or {}).values()) - len(results.cases)) if results.ran else 0


def _read(steps: dict[str, Step]) -> Results:
    output = _output(steps[TEST_STEP]).decode(errors="replace")
    cases = runners.from_ctrf(_output(steps.get(REPORT_STEP))) or runners.from_output(output)
    guard = None if cases else _GUARD.search(output)
    return Results(True, cases, Rejection(guard[1], guard[2]) if guard else None)


def _output(step: Step | None) -> bytes:
    if step is None or not step.output:
        return b""
    with step.output.open("rb") as stored, gzip.open(stored) as output:
        return output.read()
