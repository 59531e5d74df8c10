"""Each test's name and outcome, read from a runner's output or from a CTRF report.

The output is untrusted and can be 50 MB, so patterns see one line of bounded length at a time.
"""

import json
import re
from collections.abc import Callable, Iterable

from apps.grading.graders.counts import plain

from . import by_line, javascript
from .cases import ERROR, FAILED, PASSED, SKIPPED, Case, merged, ordered

LINE_LIMIT = 1000
DETAIL_LIMIT = 4000
# A sign that the runner was there, and its reader.
READERS: list[tuple[str, Callable[[list[str]], Iterable[Case]]]] = [
    (r"::|\nERROR \S{1,500}\.py", by_line.pytest),
    (r"\nRan [0-9]| \.\.\. ok\n", lambda lines: merged(by_line.unittest(lines))),
    (r"--- (?:PASS|FAIL|SKIP): ", by_line.go),
    (r"\nrunning [0-9]{1,9} tests?\n", by_line.cargo),
    (r"\nTest Suites: ", javascript.jest),
    (r" Test Files  ", javascript.vitest),
    (r"\n  [0-9]{1,9} passing \(", javascript.mocha),
]


def from_output(output: str) -> list[Case]:
    """Failures first. Many runners name passing tests only when asked to be verbose."""
    text = plain(output)
    lines = [line[:LINE_LIMIT] for line in text.split("\n") if line.strip()]
    return ordered(case for sign, read in READERS if re.search(sign, text) for case in read(lines))


def from_ctrf(report: bytes) -> list[Case]:
    try:
        tests = json.loads(report)["results"]["tests"]
        outcomes = {"passed": PASSED, "failed": FAILED, "skipped": SKIPPED, "pending": SKIPPED}
        return ordered(
            Case(
                _text(test["name"])[:LINE_LIMIT],
                outcomes.get(test.get("status"), ERROR),
                "\n".join(_text(test[key]) for key in ("message", "trace") if test.get(key))[-DETAIL_LIMIT:],
            )
            for test in tests
        )
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return []


def _text(value: object) -> str:
    return str(value).encode(errors="replace").decode()  # JSON can hold half a surrogate pair
