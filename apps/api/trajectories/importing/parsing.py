"""From a file's bytes to valid trajectories that any database can store."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from apps import decoding, records
from apps.api.trajectories.atif import Trajectory
from apps.api.trajectories.importing import limits
from apps.jobs.errors import Failure

LISTED = 3  # faults of one document
TOO_DEEP = f"This JSON is nested more than {limits.DEPTH} deep, or has too long a number."
WORDS = {
    "missing": "is missing",
    "extra_forbidden": "is not a key of ATIF (put it under `extra`)",
    "dict_type": "must be an object",
    "model_type": "must be an object",
}


@dataclass(frozen=True)
class Parsed:
    trajectory: Trajectory
    mended: bool  # it held what no database stores


class Unreadable(Failure):
    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


def values(content: bytes) -> Iterator[tuple[int | None, Any]]:
    """One JSON value or, from JSON Lines and arrays, each with its line. A bad line gives a Failure."""
    try:
        text = decoding.decode(content, decoding.UNICODE)[0]
    except UnicodeError:
        raise Unreadable("This is not text. Give ATIF as JSON in UTF-8, or a .zip archive.") from None
    if stray := decoding.NOT_TEXT.search(text):
        line = text.count("\n", 0, stray.start()) + 1
        raise Unreadable("This holds a NUL, or bytes that are not UTF-8. Save the file as UTF-8.", line)
    if not text.strip():
        raise Unreadable("The file is empty.")
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data" and not _is_lines(text):
            cause = error.msg.removesuffix(" at").lower()
            raise Unreadable(f"This is not JSON: {cause} at column {error.colno}.", error.lineno) from None
    except (ValueError, RecursionError):
        raise Unreadable(TOO_DEEP) from None
    else:
        if not (isinstance(value, list) and value):
            yield None, value
            return
    yield from records.read(".json", content, {"agent": (), "steps": ()})


def trajectory(value: Any) -> Parsed:
    if isinstance(value, Failure):
        raise value
    if isinstance(value, dict) and "trial_name" in value:
        raise Failure("This is a Harbor result. Give its trial's folder, or a zip archive of that folder.")
    if not isinstance(value, dict) or not value.keys() & {"agent", "steps"}:
        raise Failure("This is not an ATIF trajectory, which is an object with `agent` and `steps`.")
    if isinstance(steps := value.get("steps"), list) and len(steps) > limits.STEPS:
        raise Failure(f"It has {len(steps):,} steps, and may have {limits.STEPS:,}.")
    clean = storable(value)
    try:
        return Parsed(Trajectory.model_validate(clean), clean != value)
    except ValidationError as error:
        raise Failure(f"This is not valid ATIF. {faults(error)}") from None


def storable(value: Any, depth: int = 0) -> Any:
    if depth > limits.DEPTH:
        raise Failure(TOO_DEEP)
    if isinstance(value, str):
        return decoding.as_text(value)
    if isinstance(value, dict):
        return {storable(key): storable(each, depth + 1) for key, each in value.items()}
    if isinstance(value, list):
        return [storable(each, depth + 1) for each in value]
    return json.dumps(value) if isinstance(value, float) and not math.isfinite(value) else value


def faults(error: ValidationError) -> str:
    found: dict[str, str] = {}
    for each in error.errors(include_input=False):
        # A union reports once for each of its types, whose name is then part of the place.
        parts = [
            part for part in each["loc"] if part not in ("str", "float") and not str(part).startswith("list[")
        ]
        place = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:60]}" for part in parts).lstrip(
            "."
        )
        words = each["msg"].removeprefix("Value error, ").replace("Input should", "must")
        found.setdefault(place, WORDS.get(each["type"], words[:200]))
    listed = [f"{place}: {words}." if place else f"{words}." for place, words in found.items()]
    more = [f"And {len(listed) - LISTED:,} more."] if len(listed) > LISTED else []
    return " ".join(listed[:LISTED] + more)


def _is_lines(text: str) -> bool:
    """Whether a broken first line is followed by a whole trajectory."""
    lines = text.lstrip().split("\n", 2)
    return len(lines) > 1 and lines[1].startswith("{") and '"steps"' in lines[1]
