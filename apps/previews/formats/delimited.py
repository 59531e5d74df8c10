"""CSV and TSV. Fields are shown as they are written: nothing is taken for a date or a number."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import Any

from apps.previews import limits
from apps.previews.formats import grid, text
from apps.previews.formats.draft import Draft

# The comma is last because it loses a tie: it is also the decimal mark in files that use the others.
_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "vertical bars", ",": "commas"}
_DECLARED = re.compile(r'"?sep=([\t;|,])"?[;,]*(?:\r\n?|\n)', re.IGNORECASE)
_NUMBER = re.compile(r"[-+(]?[$€£¥]?\d[\d,.]*[%)]?")
csv.field_size_limit(limits.FILE_BYTES)


def _rows(source: str, separator: str, strict: bool = False) -> Any:
    return csv.reader(
        io.StringIO(source, newline=""), delimiter=separator, skipinitialspace=True, strict=strict
    )


def _agreement(sample: str, separator: str) -> tuple[int, int]:
    """How many rows have the commonest width. Unlike csv.Sniffer, this is not put off by a title."""
    rows = [row for row in islice(_rows(sample, separator), 200) if len(row) > 1]
    widths = Counter(map(len, rows))
    return max(widths.values(), default=0), -sum('"' in field for row in rows for field in row)


def read(draft: Draft, content: bytes) -> None:
    whole = text.decode(draft, content)
    declared = _DECLARED.match(whole)
    source = whole[declared.end() :] if declared else whole
    separator = (
        declared[1] if declared else max(_SEPARATORS, key=lambda each: _agreement(source[:200_000], each))
    )

    cells: dict[tuple[int, int], grid.Cell] = {}
    for row, fields in enumerate(_rows(source, separator), 1):
        for column, field in enumerate(fields, 1):
            if field:
                cells[row, column] = {"text": field} | ({"number": True} if _NUMBER.fullmatch(field) else {})
        limits.at_most(len(cells), limits.CELLS, "cells")
    if separator in ";|" and any(column > 1 for _, column in cells):
        draft.notes.append(f"Columns are separated by {_SEPARATORS[separator]}.")

    strict, sound = _rows(source, separator, strict=True), 0
    try:
        for _ in strict:
            sound = strict.line_num
    except csv.Error:
        line = sound + (2 if declared else 1)
        draft.notes.append(f"Line {line} has a stray quotation mark, so cells may run together. See Source.")
    grid.add_view(draft, "Table", [grid.Sheet("", cells)])
    text.add_lines(draft, "Source", whole, searched=False)
