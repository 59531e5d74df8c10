"""What a record must hold to be an answer, and when two are the same answer."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from apps.decoding import NOT_TEXT
from apps.episodes.answers import TEXT_LIMIT
from apps.families import support_for
from apps.jobs.errors import Failure
from apps.tasks.models import Task

AUTHOR_LIMIT = 150
PATCH_LIMIT = 10_000_000  # characters

_PATCH_HEADING = re.compile(r"^(?:diff |@@ ).*", re.MULTILINE)


@dataclass(frozen=True)
class Row:
    task_id: str
    author: str
    answer: str
    patch: str

    @property
    def fingerprint(self) -> str:
        """It ignores what changes when a file is saved in another format."""
        parts = [self.task_id, self.author, self.answer.strip(), self.patch.replace("\r\n", "\n").rstrip()]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def row_of(values: Mapping[str, Any]) -> Row:
    task_id, author, answer, patch = (
        _text(values, name) for name in ("task_id", "author", "answer", "patch")
    )
    row = Row(task_id.strip(), " ".join(author.split()), re.sub("\r+\n?", "\n", answer), _patch(patch))
    if not row.task_id:
        raise Failure("There is no task_id.")
    if not row.author:
        raise Failure("There is no author. Name the model that gave the answer.")
    sizes = (
        ("author", row.author, AUTHOR_LIMIT),
        ("answer", row.answer, TEXT_LIMIT),
        ("patch", row.patch, PATCH_LIMIT),
    )
    for name, text, limit in sizes:
        if len(text) > limit:
            raise Failure(f"The {name} has {len(text):,} characters, and may have {limit:,}.")
    return row


def check(row: Row, task: Task) -> None:
    """Raises Failure unless the task's family can take this kind of answer."""
    support, family = support_for(task), task.get_family_display()
    if row.patch:
        if support.set_up is None:
            raise Failure(f"{family} tasks take no patch. Give the answer alone.")
    elif support.set_up and not support.answer_file:
        raise Failure(f"{family} tasks are graded on their files, so this row needs a patch.")
    elif not row.answer.strip():
        raise Failure("The answer is empty.")


def _text(values: Mapping[str, Any], name: str) -> str:
    value = values[name]
    if isinstance(value, list | dict | bool):
        raise Failure(f"The {name} must be text, not a list, an object, true or false.")
    text = "" if value is None else str(value)
    if NOT_TEXT.search(text):
        raise Failure(f"The {name} holds a NUL, or bytes that are not UTF-8. Save the file as UTF-8.")
    return text


def _patch(patch: str) -> str:
    """A patch to a Windows file has CRLF in its hunks. In its headings too, they were added in saving it."""
    if not patch.strip():
        return ""
    heading = _PATCH_HEADING.search(patch)
    return patch.replace("\r\n", "\n") if heading and heading[0].endswith("\r") else patch
