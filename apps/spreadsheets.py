"""CSV that a spreadsheet opens as it is meant, with no cell that runs, and CSV as a spreadsheet saves it."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, zip_longest
from typing import Any

from apps import decoding
from apps.jobs.errors import Failure

FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
HEADER_WITHIN = 50  # lines
_HEADER_LENGTH = 100_000  # characters
_PACKED = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1", b"\x1f\x8b")
_SEPARATORS = ",;\t|"


def as_csv(rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _cell(value: Any) -> str:
    if not isinstance(value, str):
        return "" if value is None else json.dumps(value, ensure_ascii=False)
    return (
        f"'{value}" if value.lstrip().startswith(FORMULA_STARTS) or value.startswith(("\t", "\r")) else value
    )


def text_of(content: bytes, among: Sequence[str] = decoding.USUAL) -> str:
    if content.startswith(_PACKED):
        raise Failure("This is a workbook or another packed file, not text. Save it as CSV.")
    try:
        return decoding.decode(content, among)[0]
    except UnicodeError:
        raise Failure("This file holds bytes that are not text. Save it as CSV in UTF-8.") from None


@dataclass(frozen=True)
class Table:
    text: str
    start: int  # the header's line
    header: list[str]
    separator: str

    @cached_property
    def names(self) -> list[str]:
        return [column_name(cell) for cell in self.header]

    def rows(self) -> Iterator[tuple[int, dict[str, str] | Failure]]:
        """Each row's first line, and its cells by column name or what is wrong. Cells keep their spaces."""
        csv.field_size_limit(max(csv.field_size_limit(), len(self.text)))
        lines = islice(io.StringIO(self.text, newline=""), self.start - 1, None)
        padded = any(cell.startswith(" ") for cell in self.header)
        rows = csv.reader(lines, delimiter=self.separator, skipinitialspace=padded, strict=True)
        while True:
            line = self.start + rows.line_num
            try:
                cells = next(rows)
            except StopIteration:
                return
            except csv.Error:
                last = self.start + rows.line_num - 1
                lost = f", which hides everything up to line {last}" if last > line else ""
                remedy = "Close it, and double any that is inside a quoted cell."
                yield line, Failure(f"There is a stray quotation mark{lost}. {remedy}")
                continue
            if any(map(str.strip, cells[len(self.names) :])):
                remedy = (
                    f"Put quotation marks round a cell that holds {self.separator!r}, or name the column."
                )
                yield line, Failure(f"There are more cells than the header has. {remedy}")
            elif any(map(str.strip, cells)) and not self._repeats_header(cells):
                named = zip_longest(self.names, cells, fillvalue="")
                yield line, {name: _unguarded(cell) for name, cell in named if name}

    def _repeats_header(self, cells: list[str]) -> bool:
        """As files do that were joined end to end."""
        return all(column_name(cell) == name for cell, name in zip(cells, self.names, strict=False))


def find_table(text: str, required: Mapping[str, Collection[str]]) -> Table:
    """Its header is the first row that has every required column, under one of that column's spellings."""
    table, missing = None, list(required)
    for line, source in enumerate(islice(io.StringIO(text, newline=""), HEADER_WITHIN), 1):
        for separator in _SEPARATORS:
            with suppress(csv.Error):
                cells = next(csv.reader([source[:_HEADER_LENGTH]], delimiter=separator))
                found = Table(text, line, cells, separator)
                absent = [name for name, spelt in required.items() if set(spelt).isdisjoint(found.names)]
                if len(absent) < len(missing):
                    table, missing = found, absent
        if table and not missing:
            if twice := [
                name for spelt in required.values() for name in spelt if table.names.count(name) > 1
            ]:
                raise Failure(f"Line {line} has two columns called {twice[0]}. Rename or delete one.")
            return table
    wanted = f"It needs a header with the columns {', '.join(required)}."
    if not text.strip():
        raise Failure(f"The file is empty. {wanted}")
    if table:
        raise Failure(f"Line {table.start} has no column called {' or '.join(missing)}. {wanted}")
    raise Failure(f"No header was found in the file's first {HEADER_WITHIN} lines. {wanted}")


def column_name(cell: str) -> str:
    """In lower case, with underscores between words."""
    return "_".join(re.findall(r'[^\s_"\ufeff-]+', cell.lower()))


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _cell(cell[1:]) == cell else cell
