"""CSV that a spreadsheet opens as it is meant, with no cell that runs, and CSV as a spreadsheet saves it."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from charset_normalizer import from_bytes

from apps.jobs.errors import Failure

FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
HEADER_WITHIN = 50  # lines
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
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


def read_table(content: bytes, required: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's first line, and its cells by column name: in lower case, with underscores between words.

    The header is the first row that has the required names. Cells keep their spaces.
    """
    text = _decode(content)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    start, header, separator = _find_header(text, required)
    names = [_name(cell) for cell in header]
    if twice := [name for name in required if names.count(name) > 1]:
        raise Failure(f"Line {start} has two columns called {twice[0]}. Rename or delete one.")
    lines = islice(io.StringIO(text, newline=""), start - 1, None)
    padded = any(cell.startswith(" ") for cell in header)
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=True)
    line = start
    try:
        for cells in rows:
            if any(map(str.strip, cells[len(names) :])):
                raise Failure(
                    f"Line {line} has more cells than the header. "
                    f"Put quotation marks round a cell that holds {separator!r}, or name the extra column."
                )
            # Files that were joined end to end repeat their header.
            if any(map(str.strip, cells)) and not all(map(_is_name, cells, names)):
                cells += [""] * (len(names) - len(cells))
                yield line, {name: _unguarded(cell) for name, cell in zip(names, cells, strict=False) if name}
            line = start + rows.line_num
    except csv.Error:
        raise Failure(
            f"Line {line} has a stray quotation mark. Close it, and double any that is inside a quoted cell."
        ) from None


def _decode(content: bytes) -> str:
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1", b"\x1f\x8b")):
        raise Failure("This is a workbook or another packed file, not text. Save it as CSV.")
    # The threshold lets through text that merely looks odd, such as columns of ids.
    reading = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    if reading is None or "\0" in str(reading):
        raise Failure("This file holds bytes that are not text. Save it as CSV in UTF-8.")
    return str(reading).removeprefix("\ufeff")


def _find_header(text: str, required: Sequence[str]) -> tuple[int, list[str], str]:
    """Its line, its cells and their separator."""
    best: tuple[int, list[str], str] = (0, [], ",")
    missing = list(required)
    for line, source in enumerate(islice(io.StringIO(text, newline=""), HEADER_WITHIN), 1):
        for separator in _SEPARATORS:
            with suppress(csv.Error):
                cells = next(csv.reader([source], delimiter=separator))
                names = set(map(_name, cells))
                if len(absent := [name for name in required if name not in names]) < len(missing):
                    best, missing = (line, cells, separator), absent
        if not missing:
            return best
    wanted = f"It needs a header with the columns {', '.join(required)}."
    if not text.strip():
        raise Failure(f"The file is empty. {wanted}")
    if best[0]:
        raise Failure(f"Line {best[0]} has no column called {' or '.join(missing)}. {wanted}")
    raise Failure(f"No header was found in the file's first {HEADER_WITHIN} lines. {wanted}")


def _name(cell: str) -> str:
    return "_".join(re.findall(r'[^\s_"\ufeff-]+', cell.lower()))


def _is_name(cell: str, name: str) -> bool:
    return _name(cell) == name


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _cell(cell[1:]) == cell else cell
