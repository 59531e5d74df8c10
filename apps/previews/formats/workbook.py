"""Excel workbooks. Nothing is calculated: a formula shows the value that was saved with it."""

import colorsys
import io
import re
import zipfile
from datetime import date, time, timedelta
from typing import Any

import openpyxl
from openpyxl.styles.colors import COLOR_INDEX

from apps.previews import limits
from apps.previews.formats import grid, images, markup, number_formats, package
from apps.previews.formats.draft import Draft

# Built-in formats that follow the reader's region. openpyxl has the American 14 and 22, and no Chinese ones.
_REGIONAL = {
    **{14: "yyyy-mm-dd", 22: "yyyy-mm-dd h:mm", 30: "m-d-yy", 31: 'yyyy"年"m"月"d"日"'},
    **{32: 'h"时"mm"分"', 33: 'h"时"mm"分"ss"秒"'},
    **dict.fromkeys([27, 36, 50, 52, 57], 'yyyy"年"m"月"'),
    **dict.fromkeys([28, 29, 51, 53, 54, 58], 'm"月"d"日"'),
    **dict.fromkeys([34, 55], '上午/下午h"时"mm"分"'),
    **dict.fromkeys([35, 56], '上午/下午h"时"mm"分"ss"秒"'),
    44: '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)',  # openpyxl's lacks its semicolons
}
_THEME_COLOURS = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)))


def read(draft: Draft, content: bytes) -> None:
    archive = package.unpack(content)
    _count_cells(archive)
    reader = _Reader(content)
    sheets = [reader.sheet(each) for each in reader.book.worksheets]
    formulas = [cell for sheet in sheets for cell in sheet.cells.values() if "formula" in cell]
    if uncached := sum("uncached" in cell for cell in formulas):
        count = "1 formula has" if uncached == 1 else f"{uncached:,} formulas have"
        draft.notes.append(f"{count} no saved value. Nothing is calculated here, so the formula is shown.")
    elif formulas and reader.all_zero:
        draft.notes.append("Every formula's saved value is 0: the file may never have been calculated.")
    grid.add_view(draft, "Sheets", sheets)
    if extras := _extras(archive, reader.book):
        markup.add_view(draft, "Charts and more", extras)


def _count_cells(archive: zipfile.ZipFile) -> None:
    names = [name for name in archive.namelist() if "worksheets/" in name and name.endswith(".xml")]
    count = sum(archive.read(name).count(b"</c>") for name in names)
    limits.at_most(count, limits.CELLS, "cells")


def _extras(archive: zipfile.ZipFile, book: Any) -> list[tuple[str, str]]:
    media = [name for name in archive.namelist() if re.fullmatch(r"xl/media/[^/]+", name)]
    margins = [
        [sheet.title, side.text]
        for sheet in book.worksheets
        for margin in (sheet.oddHeader, sheet.oddFooter)
        for side in (margin.left, margin.center, margin.right)
        if side.text
    ]
    names = [
        [name, each.value] for owner in [book, *book.worksheets] for name, each in owner.defined_names.items()
    ]
    sections = {
        "Charts": package.charts_and_diagrams(archive),
        "Text boxes": "".join(map(package.paragraphs, package.parts(archive, r"xl/drawings/[^/]+\.xml"))),
        "Pictures": "".join(images.tag(archive.read(name), name) for name in media),
        "Headers and footers": markup.table([["Sheet", "Text"], *margins]) if margins else "",
        "Names": markup.table([["Name", "Refers to"], *names]) if names else "",
    }
    return [(label, html) for label, html in sections.items() if html]


class _Reader:
    """openpyxl gives a formula or its value, so a workbook with formulas is loaded twice."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        self.book: Any = openpyxl.load_workbook(io.BytesIO(content), keep_links=False)
        self.saved: Any = None
        self.all_zero = True
        self.styles: dict[Any, tuple[str, dict[str, Any]]] = {}
        scheme = package.parse(self.book.loaded_theme or b"<none/>")
        found = (scheme.find(f".//{{*}}clrScheme/{{*}}{name}/*") for name in _THEME_COLOURS)
        self.theme = [each.get("lastClr") or each.get("val") for each in found if each is not None]

    def sheet(self, source: Any) -> grid.Sheet:
        saved = (
            self._saved_values(source)
            if any(each.data_type == "f" for each in source._cells.values())
            else {}
        )
        # iter_rows would make a cell for every gap, and one stray cell can leave billions of gaps.
        cells = {
            place: self._cell(cell, saved)
            for place, cell in source._cells.items()
            if cell.value is not None or cell.comment
        }
        columns = [each for each in source.column_dimensions.values() if each.hidden]
        return grid.Sheet(
            source.title,
            cells,
            hidden=source.sheet_state != "visible",
            merged=[(each.min_row, each.min_col, each.max_row, each.max_col) for each in source.merged_cells],
            hidden_rows={number for number, row in source.row_dimensions.items() if row.hidden},
            hidden_columns={number for each in columns for number in range(each.min, each.max + 1)},
        )

    def _saved_values(self, source: Any) -> dict[tuple[int, int], object]:
        self.saved = self.saved or openpyxl.load_workbook(
            io.BytesIO(self.content), read_only=True, data_only=True, keep_links=False
        )
        sheet = self.saved[source.title]
        sheet.reset_dimensions()  # some programs declare too small a sheet
        return {
            (cell.row, cell.column): "" if cell.value is None else cell.value
            for row in sheet.iter_rows()
            for cell in row
            if cell.value is not None or cell.data_type == "str"  # which is a saved empty text
        }

    def _cell(self, source: Any, saved: dict[tuple[int, int], object]) -> grid.Cell:
        cell: grid.Cell = {"text": ""}
        value = source.value
        if source.data_type == "f":
            text = value if isinstance(value, str) else f"{{{getattr(value, 'text', '=TABLE()')}}}"
            cell["formula"] = re.sub(r"_xl(fn|ws|pm)\.", "", text)
            value = saved.get((source.row, source.column))
            self.all_zero &= value == 0
            if value is None:
                cell["uncached"] = True
        code, style = self._style(source)
        if value is not None:
            cell["text"] = number_formats.shown(value, code, self.book.epoch)
        if isinstance(value, int | float | date | time | timedelta) and not isinstance(value, bool):
            cell["number"] = True
            exact = number_formats.general(value) if isinstance(value, int | float) else str(value)
            if (exact := exact.removesuffix(" 00:00:00")) != cell["text"]:
                cell["value"] = exact
        if source.comment:
            author, text = source.comment.author or "", source.comment.text
            cell["comment"] = text if text.startswith(author) else f"{author}: {text}"
        if source.hyperlink and source.hyperlink.target:
            cell["link"] = source.hyperlink.target
        return cell | {"style": style} if style else cell

    def _style(self, cell: Any) -> tuple[str, dict[str, Any]]:
        key = tuple(cell._style or ())
        if key not in self.styles:
            font = cell.font
            style = {
                **{"bold": font.b, "italic": font.i, "struck": font.strike, "ink": self._colour(font.color)},
                "fill": getattr(cell.fill, "patternType", None) == "solid"
                and self._colour(cell.fill.fgColor),
                "align": cell.alignment.horizontal in ("left", "center", "right")
                and cell.alignment.horizontal,
                "indent": cell.alignment.indent,
            }
            if style["ink"] == "#000000":
                del style["ink"]
            code = _REGIONAL.get(cell._style.numFmtId if key else 0, cell.number_format)
            self.styles[key] = code, {name: value for name, value in style.items() if value}
        return self.styles[key]

    def _colour(self, colour: Any) -> str | None:
        if colour is None or colour.type == "auto":
            return None
        palette = self.theme if colour.type == "theme" else COLOR_INDEX
        code = colour.rgb if colour.type == "rgb" else dict(enumerate(palette)).get(colour.value, "")
        if not re.fullmatch("[0-9a-fA-F]{6,8}", code):
            return None
        hue, light, saturation = colorsys.rgb_to_hls(*(each / 255 for each in bytes.fromhex(code[-6:])))
        light += colour.tint * (light if colour.tint < 0 else 1 - light)
        return "#" + bytes(round(255 * each) for each in colorsys.hls_to_rgb(hue, light, saturation)).hex()
