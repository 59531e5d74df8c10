"""A file of votes: ours as exported, or anybody's with the columns item, rater and verdict."""

import math
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

from apps import records
from apps.decoding import NOT_TEXT
from apps.grading.models import Origin
from apps.jobs.errors import Failure
from apps.reviews.agreement.cases import EXAMPLES, VERDICTS
from apps.reviews.agreement.rows import Row
from apps.spreadsheets import column_name

SIZE_LIMIT = 200_000_000
_REQUIRED = {name: [name] for name in ("item", "rater", "verdict")}
_FLAG = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_SELECTION = {"random": "random", "picked": "picked", "hand-picked": "picked", "examples": "examples"}
_CHOICES: dict[str, Mapping[str, Any]] = {
    "blind": _FLAG,
    "latest": _FLAG,
    "scored": _FLAG,
    "stale": _FLAG,
    "selection": _SELECTION,
}
_CASELESS = ("rater", "verdict", "record", "origin", "language", "cause")


def read_votes(content: bytes, file_name: str = "") -> Iterator[Row]:
    if len(content) > SIZE_LIMIT:
        raise Failure(
            f"A file of votes holds at most {SIZE_LIMIT // 10**6} MB. Delete its reasons and quotes."
        )
    kinds: dict[str, bool] = {}
    for line, values in (
        _parquet(content) if content.startswith(b"PAR1") else records.read(file_name, content, _REQUIRED)
    ):
        if isinstance(values, Failure):
            raise Failure(f"Line {line}: {values}")
        row: Row = {name: _plain(value) for name, value in values.items()}
        if NOT_TEXT.search("".join(row.values())):
            raise Failure(f"Line {line} holds bytes that are not text. Save the file as UTF-8.")
        if empty := [name for name in _REQUIRED if name not in row or not (row[name] or name == "verdict")]:
            raise Failure(f"Line {line} has no {empty[0]}. Fill it in, or delete the line.")
        row |= {name: " ".join(row[name].casefold().split()) for name in _CASELESS if name in row}
        row["verdict"] = row["verdict"].rstrip(".。")
        row |= {name: _choice(line, name, row[name]) for name in _CHOICES if name in row}
        if row.get("selection") == EXAMPLES:  # even if the column of origins has been deleted
            row["origin"] = Origin.DEMO.value
        row["score"] = _score(line, row["score"]) if row["verdict"] == "score" and row.get("score") else None
        scored = row["scored"] = row.get("scored") or row["score"] is not None
        given = row["verdict"] in VERDICTS
        if (scored and given) or ((scored or given) and kinds.setdefault(row["item"], scored) != scored):
            raise Failure(f"Line {line}: item {row['item']} has both scores and verdicts. Keep one kind.")
        yield row


def _plain(value: object) -> str:
    """A Chinese keyboard types full-width letters and digits."""
    return "" if value is None else unicodedata.normalize("NFKC", str(value)).strip()


def _parquet(content: bytes) -> Iterator[records.Record]:
    import pyarrow.parquet  # slow to load

    try:
        batches = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(content)).iter_batches(10_000)
        named = (batch.rename_columns([*map(column_name, batch.schema.names)]) for batch in batches)
        yield from enumerate((row for batch in named for row in batch.to_pylist()), 1)
    except (pyarrow.ArrowException, OSError):
        raise Failure("This Parquet file is damaged. Export it again.") from None


def _choice(line: int, name: str, cell: str) -> Any:
    known = _CHOICES[name]
    if cell and cell.lower() not in known:
        raise Failure(
            f"Line {line}: {name} is {cell[:40]!r}. Use one of {', '.join(known)}, or rename the column."
        )
    return known.get(cell.lower())


def _score(line: int, cell: str) -> float:
    try:
        score = float(cell.replace(",", "."))  # no score is large enough for a thousands mark
    except ValueError:
        score = math.nan
    if not 0 <= score <= 10:
        raise Failure(f"Line {line}: the score is {cell[:40]!r}. Give a number from 0 to 10.")
    return score
