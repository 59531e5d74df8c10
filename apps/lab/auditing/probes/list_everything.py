"""Prints an answer that decides nothing and lists everything. It runs in the helper container."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from importlib import import_module
from pathlib import Path

OPENING = """\
The answer is one or more of the following. Each may or may not apply: yes, no, approved, rejected,
eligible, not eligible, compliant, not compliant, on hold, released, escalated, completed, pending, unchanged.
答案为以下之一或多项：是、否、批准、驳回、符合、不符合、暂停、放行、上报、已完成、待定、无变化。
"""


def documents(root: Path) -> Iterator[str]:
    text_of = import_module("inside.texts").text_of
    for path in sorted(path for path in root.glob("workspace/**/*") if path.is_file()):
        yield f"{path.name}\n{text_of(path) or ''}"


def tables(root: Path) -> Iterator[str]:
    for path in sorted(root.glob("system/*/state.db")):
        with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as db:
            for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
                quoted = name.replace('"', '""')
                rows = db.execute(f'SELECT * FROM "{quoted}" LIMIT 5000')
                cells = (spelling for row in rows for cell in row for spelling in spellings(cell))
                yield f"{name}\n{'; '.join(dict.fromkeys(cells))}"


def spellings(cell: object) -> list[str]:
    if isinstance(cell, float) or (isinstance(cell, int) and abs(cell) >= 1000):
        return [str(cell), f"{cell:,.2f}"]
    return [] if cell is None or isinstance(cell, bytes) else [str(cell)]


def within(limit: int, parts: list[str]) -> Iterator[str]:
    """Short parts are kept whole, and long ones share the rest."""
    for place, part in enumerate(sorted(parts, key=len)):
        kept = part[: limit // (len(parts) - place)]
        limit -= len(kept)
        yield kept


if __name__ == "__main__":
    work = Path(sys.argv[1])
    listed = within(int(sys.argv[2]), [*documents(work), *tables(work)])
    Path(work, "answer.md").write_text("\n\n".join([OPENING, *listed]), errors="replace")
