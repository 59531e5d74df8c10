"""The code of a rule, numbered as its traceback numbers it. It is parsed here, and never run."""

import ast
import re
import warnings
from dataclasses import dataclass

from apps.grading.graders.rubric import rules

_FRAME = re.compile(r'File "/tmp/check\.py", line ([0-9]{1,9})')
AROUND = 4


@dataclass(frozen=True)
class CodeLine:
    number: int
    text: str
    in_traceback: bool
    after_gap: bool


def excerpt(helpers: str, check_code: str, function: str, traceback: str = "") -> list[CodeLine]:
    """The rule's function, and whatever else the traceback passes through."""
    script = rules.assemble(helpers, check_code, function)
    lines = re.split(r"\r\n|\r|\n", script)
    # The last line is the console's own call of the function.
    frames = {number for number in map(int, _FRAME.findall(traceback)) if 0 < number < len(lines) - 1}
    wanted = set()
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(script).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        wanted = {near for number in frames for near in range(number - AROUND, number + AROUND + 1)}
    else:
        for statement in statements:
            span = range(statement.lineno, (statement.end_lineno or statement.lineno) + 1)
            if getattr(statement, "name", None) == function or frames.intersection(span):
                wanted |= set(span)
    numbers = sorted(number for number in wanted if 0 < number < len(lines) - 1)
    return [CodeLine(n, lines[n - 1], n in frames, n != numbers[0] and n - 1 not in wanted) for n in numbers]
