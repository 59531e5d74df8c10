"""The records in a file that somebody brings: JSON Lines, a JSON array or CSV."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from apps import decoding, spreadsheets
from apps.jobs.errors import Failure

Record = tuple[int, dict[str, Any] | Failure]  # its first line, and its values by name or why it has none

_JSON = json.JSONDecoder(strict=False)
_JSON_START = re.compile(r"\s*(\[\s*)?\{")
_SPREAD_OUT = re.compile(r"\s*(\[\s*[{\]]|\{[ \t]*\n)")
_BETWEEN = re.compile(r"[\s,\[\]]*")


def read(name: str, content: bytes, columns: Mapping[str, Collection[str]]) -> Iterator[Record]:
    """`columns` are those that a table's header must have. Raises Failure if nothing can be read."""
    is_json = name.lower().endswith((".jsonl", ".ndjson", ".json"))
    text = spreadsheets.text_of(content, decoding.UNICODE if is_json else decoding.USUAL)
    if not (is_json or _JSON_START.match(text)):
        yield from spreadsheets.find_table(text, columns).rows()
        return
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    for line, value in _spread_out(text) if _SPREAD_OUT.match(text) else _lines(text):
        if isinstance(value, dict):
            yield line, {spreadsheets.column_name(key): each for key, each in value.items()}
        elif isinstance(value, Failure):
            yield line, value
        else:
            yield line, Failure(f"This is not an object with the keys {', '.join(columns)}.")


def _lines(text: str) -> Iterator[tuple[int, object]]:
    line, start = 1, 0
    for found in re.finditer(".+", text):
        line, start = line + text.count("\n", start, found.start()), found.start()
        if source := found[0].lstrip("\ufeff").rstrip().removesuffix(","):
            try:
                yield line, _JSON.decode(source)
            except (ValueError, RecursionError) as error:
                yield line, Failure(f"{_not_json(error)} Each line must be one whole object.")


def _spread_out(text: str) -> Iterator[tuple[int, object]]:
    """An array, or objects that take several lines each."""
    line, start, end = 1, 0, 0
    while (gap := _BETWEEN.match(text, end)) and gap.end() < len(text):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        try:
            value, end = _JSON.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            yield getattr(error, "lineno", line), Failure(f"{_not_json(error)} Nothing after it was read.")
            return
        yield line, value


def _not_json(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"This is not JSON: {error.msg.removesuffix(' at').lower()} at column {error.colno}."
    return "This JSON is nested too deeply, or has too long a number."
