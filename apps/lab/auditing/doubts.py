"""Signs, in the grade of untouched work, that no solution could pass the hidden tests.

They make no finding, since the bug that the solver is to mend can look the same.
"""

import gzip
import re
from collections.abc import Iterator

from apps.grading.graders.counts import plain
from apps.grading.graders.test_runs import TEST_STEP
from apps.grading.models import Grade

MOST_NAMES = 5
# A name with a dot or a slash is most often a part of the project that the solver has yet to write.
ABSENT = re.compile(
    r"No module named '(\w{1,60})'"
    r"|Cannot find module '((?:@[\w-]{1,60}/)?\w[\w-]{0,60})'"
    r"|: ([\w+-]{1,60}): (?:command )?not found$"
    r"|FileNotFoundError: \[Errno 2\] No such file or directory: '([\w+-]{1,60})'",
    re.MULTILINE,
)


def about(untouched: Grade, brief: str) -> Iterator[str]:
    step = untouched.steps.filter(name=TEST_STEP).first()
    if step is None:
        return
    if step.exit_code is None:
        yield untouched.summary
    yield from (each["message"] for each in untouched.warnings if each["code"] == "out-of-memory")
    if step.output:
        with step.output.open("rb") as stored, gzip.open(stored) as output:
            names = absent(output.read().decode(errors="replace"), brief)
        if names:
            yield f"The tests lack {', '.join(names[:MOST_NAMES])}, which the brief does not mention."


def absent(output: str, brief: str) -> list[str]:
    """Modules and programs that the tests did not find."""
    names = dict.fromkeys("".join(groups) for groups in ABSENT.findall(plain(output)))
    return [name for name in names if not re.search(rf"(?<!\w){re.escape(name)}(?!\w)", brief, re.IGNORECASE)]
