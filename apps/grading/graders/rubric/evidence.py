"""The text that the judge sees. A file that is not there is said to be missing; no other stands in."""

import posixpath
from dataclasses import dataclass

from apps.tasks.rubrics import RubricItem

ANSWER = "answer.md"


@dataclass(frozen=True)
class Evidence:
    text: str = ""
    cut: int = 0  # characters past the limit
    problem: str = ""


def files_of(item: RubricItem) -> list[str]:
    """Relative to the workspace."""
    names = (
        posixpath.normpath(name).removeprefix("/work/").removeprefix("workspace/") for name in item.files
    )
    return list(dict.fromkeys(names)) or [ANSWER]


def of_answer(answer: str, limit: int) -> Evidence:
    return Evidence(answer[:limit], max(0, len(answer) - limit))
