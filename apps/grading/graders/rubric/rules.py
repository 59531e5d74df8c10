"""A `rule` item's script, as the dataset's verify.py assembles it, and what its run comes to."""

import json
import math
import re
from dataclasses import replace

from apps.sandboxes.box import Result

from ..outcome import Item
from . import scoring
from .inside.protocol import CRASHED, KILLED, MISSING, OUT_OF_TIME, RESULT, ROOT

DETAIL_LIMIT = 2000  # characters
FUTURE = re.compile(r"^[ \t]*(from __future__ import .*?)\s*?$", re.MULTILINE)


def assemble(helpers: str, check_code: str, function: str) -> str:
    futures = dict.fromkeys(FUTURE.findall(helpers) + FUTURE.findall(check_code))
    head = "\n".join([*futures, "from pathlib import Path", FUTURE.sub("", helpers)])
    call = f"__import__('json').dumps({function}(Path('{ROOT}/workspace')), default=str)"
    closing = f"print('\\n{RESULT}' + {call}, flush=True)"
    return "\n".join([head, FUTURE.sub("", check_code), closing, ""])


def refusal(check_code: str, function: str) -> str:
    """Why upstream would give 0 without running anything."""
    if "import random" in check_code or "random." in check_code:
        return "The check code holds “import random” or “random.”, so the dataset's grader runs none of it."
    return "" if function else "The item names no function."


def scored(item: Item, run: Result, seconds: float) -> Item:
    lines = run.output.decode(errors="replace").split("\n")
    found = _as_run(item, run, lines, seconds)
    missing = sorted({line.removeprefix(MISSING) for line in lines if line.startswith(MISSING)})
    # A rule that passed had another way, and lost nothing for want of the package.
    if missing and (found.score or 0) < scoring.PASS:
        detail = f"The helper image lacks: {', '.join(missing)}."
        return replace(item, mark=scoring.MISSING_PACKAGE, detail=detail[:DETAIL_LIMIT])
    return found


def _as_run(item: Item, run: Result, lines: list[str], seconds: float) -> Item:
    # A result that was printed counts, however the interpreter then ends: some libraries crash on exit.
    printed = next((line.removeprefix(RESULT) for line in reversed(lines) if line.startswith(RESULT)), "")
    if run.exit_code == KILLED and not printed:
        return replace(item, mark=scoring.KILLED, detail=run.errors.decode(errors="replace")[-DETAIL_LIMIT:])
    zero = replace(item, score=0.0)
    if run.exit_code == OUT_OF_TIME:
        return replace(zero, mark=scoring.TIMED_OUT, detail=f"It did not finish within {seconds:g} s.")
    if run.exit_code == CRASHED and not printed:
        errors = run.errors.decode(errors="replace").strip()
        return replace(zero, mark=scoring.RAISED, detail=errors[-DETAIL_LIMIT:])
    try:
        result = json.loads(printed)
        score, detail = float(result.get("score", 0)), str(result.get("detail", ""))[:DETAIL_LIMIT]
    except (ValueError, TypeError, AttributeError, OverflowError):
        detail = f"It did not return a dictionary with a numeric score, but: {printed or 'nothing'}"
        return replace(zero, mark=scoring.NO_RESULT, detail=detail[:DETAIL_LIMIT])
    if not math.isfinite(score):
        return replace(item, mark=scoring.NOT_A_NUMBER, detail=f"Its score is {score}. {detail}".strip())
    return replace(item, score=score, detail=detail)
