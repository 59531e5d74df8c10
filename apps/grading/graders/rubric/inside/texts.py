"""The text of the workspace's files. Libraries are imported on use, since each takes a while."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .protocol import AFTER, reply


def text_of(path: Path) -> str | None:
    """None for a file that has no text, or is damaged."""
    try:
        return "\n".join(READERS.get(path.suffix.lower(), _plain)(path))
    except (ImportError, MemoryError):
        raise
    except Exception:
        return None


def _plain(path: Path) -> Iterator[str]:
    content = path.read_bytes()
    if b"\0" in content:
        raise ValueError("binary")
    yield content.decode("utf-8-sig", errors="replace")


def _workbook(path: Path) -> Iterator[str]:
    import openpyxl

    values, formulas = (
        openpyxl.load_workbook(path, read_only=True, data_only=only) for only in (True, False)
    )
    for cached, written in zip(values.worksheets, formulas.worksheets, strict=True):
        yield f"# Sheet: {cached.title}"
        for sheet in (cached, written):
            sheet.reset_dimensions()  # some writers state a wrong size
        for row, sources in zip(cached.values, written.values, strict=True):
            # A formula that was never calculated has no value.
            cells = [source if value is None else value for value, source in zip(row, sources, strict=True)]
            if any(cell is not None for cell in cells):
                yield "\t".join("" if cell is None else str(cell) for cell in cells).rstrip("\t")


def _document(path: Path) -> Iterator[str]:
    import docx

    document = docx.Document(str(path))
    margins = (part for section in document.sections for part in (section.header, section.footer))
    for part in (document, *(margin for margin in margins if not margin.is_linked_to_previous)):
        yield from _blocks(part)


def _blocks(part: Any) -> Iterator[str]:
    for block in part.iter_inner_content():
        if hasattr(block, "rows"):
            yield from ("\t".join(" ".join(_blocks(cell)) for cell in row.cells) for row in block.rows)
        else:
            yield block.text


def _slides(path: Path) -> Iterator[str]:
    import pptx

    for number, slide in enumerate(pptx.Presentation(str(path)).slides, 1):
        yield f"# Slide {number}"
        yield from _shapes(slide.shapes)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
            yield f"Notes: {notes.text}"


def _shapes(shapes: Iterable[Any]) -> Iterator[str]:
    for shape in shapes:
        yield from _shapes(getattr(shape, "shapes", ()))
        if shape.has_text_frame:
            yield shape.text_frame.text
        if getattr(shape, "has_table", False):
            yield from ("\t".join(cell.text for cell in row.cells) for row in shape.table.rows)


def _pdf(path: Path) -> Iterator[str]:
    import pymupdf  # type: ignore[import-not-found]  # only the helper image has it

    with pymupdf.open(path) as document:
        yield from (page.get_text() for page in document)


READERS = {".xlsx": _workbook, ".xlsm": _workbook, ".docx": _document, ".pptx": _slides, ".pdf": _pdf}


def evidence(name: str, limit: int) -> dict[str, Any]:
    text = text_of(Path(AFTER, "workspace", name))
    if text is None:
        return {"problem": "cannot be read as text"}
    return {"text": text[:limit], "cut": max(0, len(text) - limit)}


if __name__ == "__main__":
    reply({name: evidence(name, int(sys.argv[1])) for name in sys.argv[2:]})
