"""Task ids as people paste and save them: a loose list, or one column of a table."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass

from apps import spreadsheets
from apps.jobs.errors import Failure

MAX_BYTES = 8 * 2**20
DELIMITERS = "\t,;|"

_HEADING = re.compile(
    r"(task|instance|src|upstream)?[ _-]?ids?|tasks?|(任务|题目) ?(id|编号)?", re.IGNORECASE
)
_NO_ID = re.compile(r"^\s*(\d{1,5}[.)]\s|(#|//).*|sep=.$)|\s#.*")  # a list's numbers, comments, Excel's hint
_ADDRESS = re.compile(r"https?://[^/\s]{1,255}/tasks/([^/\s,;]+)[^\s,;]*")
_WORD = re.compile(r"[^\W_](?:[\w.-]*[^\W_])?")
_DASHES = str.maketrans("‐‒–—−", "-----", "\ufeff\u200b\u00ad")


@dataclass(frozen=True)
class IdList:
    ids: list[str]  # as written, with repeats
    column: str = ""  # the one that was read, if there were others


def decode(content: bytes, name: str) -> str:
    if len(content) > MAX_BYTES:
        raise Failure(f"{name} is larger than {MAX_BYTES // 2**20} MB. Keep only its column of ids.")
    return spreadsheets.text_of(content)


def read(text: str, known: Container[str]) -> IdList:
    """`known` holds every task's id in lower case. Those ids show which column of a table is meant."""
    text = unicodedata.normalize("NFKC", text).translate(_DASHES)
    tables = (_table(text, delimiter) for delimiter in DELIMITERS if delimiter in text)
    rows, hits = max(((rows, _hits(rows, known)) for rows in tables), key=_found, default=([], Counter()))
    for number, row in enumerate(rows):
        if _hits([row], known):
            break
        headed = [place for place, cell in enumerate(row) if _HEADING.fullmatch(cell) and hits[place]]
        if headed and sum(map(bool, row)) > 1:
            place = max(headed, key=lambda place: hits[place])
            return IdList(_ids(_column(rows[number + 1 :], place)), f"“{row[place]}”")
    if len(hits) == 1 and sum(sum(map(bool, row)) > 1 for row in rows) > 1:
        (place,) = hits
        ids = _ids(_column(rows, place))
        # Ids outside the column mean a loose list, whose lines only happen to start alike.
        if sum(each.lower() in known for each in _ids(text.splitlines())) == hits[place]:
            return IdList(ids, str(place + 1))
    return IdList(_ids(text.splitlines()))


def _table(text: str, delimiter: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        return [[cell.strip() for cell in row] for row in reader]
    except csv.Error:  # one long line, whose ids something else separates
        return []


def _hits(rows: list[list[str]], known: Container[str]) -> Counter[int]:
    """How many cells of each column are a task's id."""
    cells = (
        (place, _ADDRESS.sub(r"\1", cell).strip("'=\"`")) for row in rows for place, cell in enumerate(row)
    )
    return Counter(place for place, cell in cells if cell.lower() in known)


def _found(table: tuple[list[list[str]], Counter[int]]) -> int:
    return table[1].total()


def _column(rows: list[list[str]], place: int) -> list[str]:
    return [row[place] for row in rows if len(row) > place]


def _ids(lines: Iterable[str]) -> list[str]:
    kept = (_NO_ID.sub(" ", line) for line in lines if not _HEADING.fullmatch(line.strip(" \t\"',;:")))
    return [word for line in kept for word in _WORD.findall(_ADDRESS.sub(r"\1", line))]
