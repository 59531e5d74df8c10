"""excluded_tasks.txt: a task's id on each line, then the reason."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from apps.jobs.errors import Failure

FILE_NAME = "excluded_tasks.txt"
MAX_BYTES = 8 * 2**20
NO_REASON = "No reason was given."

_LINE = re.compile(
    r"""(?:[-*•]\s+|\d{1,5}[.)]\s+)?(?P<keep>!\s*)?["'`“‘]?(?P<id>[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?)["'`”’]?"""
    r"[\s,;:|#=，；：、–—-]*(?P<reason>.*)",
    re.ASCII,
)


@dataclass(frozen=True)
class Line:
    number: int
    task_id: str  # in lower case
    reason: str  # empty if the line takes the task back in


def read(path: Path) -> str:
    """The file's text, or nothing if there is no such file."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Failure(f"{path} is larger than {MAX_BYTES // 2**20} MB, so it is not a list of tasks.")
        text = path.read_text(encoding="utf-8-sig")
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except UnicodeDecodeError:
        text = "\0"
    except OSError as error:
        raise Failure(f"{path} cannot be read: {error.strerror}.") from None
    if "\0" in text:
        raise Failure(f"{path} is not UTF-8 text. Save it as UTF-8 and import again.")
    return text


def parse(text: str) -> Iterator[Line]:
    for number, line in enumerate(text.split("\n"), 1):
        line = " ".join(line.split()).lstrip(",;| ")
        if found := _LINE.match(line):
            reason = found["reason"].rstrip(",;| ")
            if len(reason) > 1 and reason[0] == reason[-1] == '"':
                reason = reason[1:-1].replace('""', '"')
            yield Line(number, found["id"].lower(), "" if found["keep"] else reason or NO_REASON)
        elif not line.startswith(("#", "//")) and any(map(str.isalnum, line)):
            yield Line(number, line[:20], NO_REASON)  # no task has this id, so the line gets reported
