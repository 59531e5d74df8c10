"""The records in a file of answers, under the names that rows use."""

from itertools import islice
from typing import Any

from apps.jobs.errors import Failure
from apps.records import Record, read

FILE_LIMIT = 100 * 2**20
ROW_LIMIT = 100_000
LIMITS = f"{FILE_LIMIT // 2**20} MB and {ROW_LIMIT:,} rows"
TOO_LARGE = f"A file holds at most {LIMITS}. Split it."

# Where a file has several of a column's spellings, the earlier one counts.
SPELLINGS = {
    "task_id": ("task_id", "taskid", "instance_id", "src_id", "task", "id"),
    "author": ("author", "model", "model_name_or_path", "model_name"),
    "answer": ("answer", "response"),
    "patch": ("patch", "model_patch"),
}
_HEADER = {
    "task_id": SPELLINGS["task_id"],
    "author": SPELLINGS["author"],
    "answer or patch": SPELLINGS["answer"] + SPELLINGS["patch"],
}


def records(name: str, content: bytes) -> list[Record]:
    """Raises Failure for a file of which nothing can be read."""
    if len(content) > FILE_LIMIT:
        raise Failure(TOO_LARGE)
    found = [
        (line, values if isinstance(values, Failure) else _named(values))
        for line, values in islice(read(name, content, _HEADER), ROW_LIMIT + 1)
    ]
    if len(found) > ROW_LIMIT:
        raise Failure(TOO_LARGE)
    if not found:
        raise Failure("The file holds no answers.")
    return found


def _named(given: dict[str, Any]) -> dict[str, Any]:
    return {
        column: next((given[name] for name in spellings if name in given), None)
        for column, spellings in SPELLINGS.items()
    }
