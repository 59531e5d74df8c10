"""Cells laid out as pages of rows, for workbooks and for CSV."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from openpyxl.utils import get_column_letter

from apps.previews import limits
from apps.previews.formats.draft import Draft

PAGE_ROWS = 200
PAGE_CELLS = 8000
LONGEST_GAP = 20  # a longer run of empty rows or columns is left out
COLUMNS = 16_384

# Has "text", and where they apply "formula", "uncached", "value", "comment", "link", "number" and "style".
Cell = dict[str, Any]


@dataclass
class Sheet:
    name: str
    cells: dict[tuple[int, int], Cell]  # by row and column, from 1
    hidden: bool = False
    merged: list[tuple[int, int, int, int]] = field(default_factory=list)  # top, left, bottom, right
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)


def _with_gaps(used: Iterable[int]) -> list[int]:
    numbers: list[int] = []
    for number in sorted(set(used)):
        last = numbers[-1] if numbers else 0
        numbers += range(last + 1, number + 1) if number - last <= LONGEST_GAP + 1 else [number]
    return numbers


def add_view(draft: Draft, label: str, sheets: Sequence[Sheet]) -> None:
    outlines = [_add_sheet(draft, at, sheet) for at, sheet in enumerate(sheets)]
    formulas = any("formula" in cell for sheet in sheets for cell in sheet.cells.values())
    draft.view("sheets", label, sheets=outlines, formulas=formulas)


def _add_sheet(draft: Draft, index: int, sheet: Sheet) -> dict[str, Any]:
    corners = [*sheet.cells, *((bottom, right) for _, _, bottom, right in sheet.merged)]
    rows, columns = _with_gaps(row for row, _ in corners), _with_gaps(column for _, column in corners)
    limits.at_most(max(columns, default=0), COLUMNS, "columns")
    step = max(1, min(PAGE_ROWS, PAGE_CELLS // max(1, len(columns))))
    row_at = {row: at for at, row in enumerate(rows)}
    column_at = {column: at for at, column in enumerate(columns)}
    lines: list[dict[str, Any]] = [{"number": row, "cells": {}} for row in rows]
    for row in sheet.hidden_rows & row_at.keys():
        lines[row_at[row]]["hidden"] = True

    for (row, column), cell in sorted(sheet.cells.items()):
        lines[row_at[row]]["cells"][column_at[column]] = cell
        name = f"{get_column_letter(column)}{row}"
        text = " · ".join(cell[key] for key in ("text", "value", "formula", "comment") if cell.get(key))
        place = f"{sheet.name}!{name}" if sheet.name else name
        draft.passage(text, place, sheet=index, page=row_at[row] // step, cell=name)

    # A merged range that crosses into another page is drawn again at the top of that page.
    for top, left, bottom, right in sheet.merged:
        at, end = bisect_left(rows, top), bisect_right(rows, bottom)
        first = bisect_left(columns, left)
        while at < end:
            until = min(end, (at // step + 1) * step)
            span = [until - at, bisect_right(columns, right) - first]
            lines[at]["cells"][first] = {**sheet.cells.get((top, left), {"text": ""}), "span": span}
            at = until

    pages = [lines[start : start + step] for start in range(0, len(lines), step)]
    for number, page in enumerate(pages):
        draft.part(f"sheet-{index}-{number}", {"rows": page})
    return {
        "name": sheet.name,
        "hidden": sheet.hidden,
        "columns": [
            {"name": get_column_letter(each), "hidden": each in sheet.hidden_columns} for each in columns
        ],
        "pages": [(page[0]["number"], page[-1]["number"]) for page in pages],
    }
