"""The records in a file of answers: JSON Lines, a JSON array or CSV."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from apps import spreadsheets
from apps.jobs.errors import Failure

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

Record = tuple[int, dict[str, Any] | Failure]  # its first line, and its values or why it has none

_JSON = json.JSONDecoder(strict=False)
_SPREAD_OUT = re.compile(r"\s*(\[\s*[{\]]|\{[ \t]*\n)")
_BETWEEN = re.compile(r"[\s,\[\]]*")


def records(name: str, content: bytes) -> list[Record]:
    """Raises Failure for a file of which nothing can be read."""
    if len(content) > FILE_LIMIT:
        raise Failure(TOO_LARGE)
    encoding = json.detect_encoding(content)
    start = content[:1024].decode(encoding, errors="replace").lstrip("\ufeff")
    if name.lower().endswith((".jsonl", ".ndjson", ".json")) or re.match(r"\s*(\[\s*)?\{", start):
        found = _json(content, encoding)
    else:
        found = _table(content, encoding)
    read = list(islice(found, ROW_LIMIT + 1))
    if len(read) > ROW_LIMIT:
        raise Failure(TOO_LARGE)
    if not read:
        raise Failure("The file holds no answers.")
    return read


def _json(content: bytes, encoding: str) -> Iterator[Record]:
    try:
        # A byte that is not UTF-8 spoils only its own line.
        text = io.TextIOWrapper(io.BytesIO(content), encoding, errors="surrogateescape").read()
    except UnicodeError:
        raise Failure("This file holds bytes that are not text. Save it as UTF-8.") from None
    if _SPREAD_OUT.match(text):
        yield from _spread_out(text)
        return
    for line, source in enumerate(text.split("\n"), 1):
        if source := source.lstrip("\ufeff").rstrip().removesuffix(","):
            try:
                yield line, _named(_JSON.decode(source))
            except (ValueError, RecursionError) as error:
                yield line, Failure(f"{_not_json(error)} Each line must be one whole object.")


def _spread_out(text: str) -> Iterator[Record]:
    """An array, or objects that take several lines each."""
    line, start, end = 1, 0, 0
    while (gap := _BETWEEN.match(text, end)) and gap.end() < len(text):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        try:
            value, end = _JSON.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            yield getattr(error, "lineno", line), Failure(f"{_not_json(error)} Nothing after it was read.")
            return
        yield line, _named(value)


def _not_json(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"This is not JSON: {error.msg.removesuffix(' at').lower()} at column {error.colno}."
    return "This JSON is nested too deeply, or has too long a number."


def _table(content: bytes, encoding: str) -> Iterator[Record]:
    """Unlike `read_table`, it knows each column's spellings and goes on after a damaged row."""
    try:
        text = content.decode(encoding)
    except UnicodeError:  # a guess at the encoding can misread valid UTF-8, so it comes second
        text = spreadsheets._decode(content)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    start, header, separator = _header(text)
    names = [spreadsheets._name(cell) for cell in header]
    if twice := [name for spellings in SPELLINGS.values() for name in spellings if names.count(name) > 1]:
        raise Failure(f"Line {start} has two columns called {twice[0]}. Rename or delete one.")
    if not {*SPELLINGS["answer"], *SPELLINGS["patch"]} & set(names):
        raise Failure(f"Line {start} has no column called answer or patch.")
    lines = islice(io.StringIO(text, newline=""), start - 1, None)
    padded = any(cell.startswith(" ") for cell in header)
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=True)
    while True:
        line = start + rows.line_num
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error:
            last = start + rows.line_num - 1
            lost = f", which hides everything up to line {last}" if last > line else ""
            remedy = "Close it, and double any that is inside a quoted cell."
            yield line, Failure(f"There is a stray quotation mark{lost}. {remedy}")
            continue
        if any(map(str.strip, cells[len(names) :])):
            remedy = f"Put quotation marks round a cell that holds {separator!r}."
            yield line, Failure(f"There are more cells than the header has. {remedy}")
        elif any(map(str.strip, cells)) and not all(map(spreadsheets._is_name, cells, names)):
            yield line, _named(dict(zip(names, map(spreadsheets._unguarded, cells), strict=False)))


def _header(text: str) -> tuple[int, list[str], str]:
    head = "".join(
        line[:10_000] for line in islice(io.StringIO(text, newline=""), spreadsheets.HEADER_WITHIN)
    )
    for task in SPELLINGS["task_id"]:
        for author in SPELLINGS["author"]:
            with suppress(Failure):
                return spreadsheets._find_header(head, [task, author])
    return spreadsheets._find_header(head, ["task_id", "author", "answer"])


def _named(record: object) -> dict[str, Any] | Failure:
    if not isinstance(record, Mapping):
        return Failure('This is not an object, such as {"task_id": …, "author": …, "answer": …}.')
    given = {spreadsheets._name(key): value for key, value in record.items()}
    return {
        column: next((given[name] for name in spellings if name in given), None)
        for column, spellings in SPELLINGS.items()
    }
