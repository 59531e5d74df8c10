"""What changed in the workspace and in each table. Counts are exact; what is listed is bounded."""

import difflib
import filecmp
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from typing import Any

from .protocol import AFTER, BEFORE, reply
from .texts import text_of

MOST_FILES, MOST_DIFFS, MOST_TABLES = 200, 20, 100
MOST_ROWS = 50  # of each kind, in each table
MOST_LINES, LINES_COMPARED = 200, 5000
LONGEST_TEXT = 500
LARGEST_FILE = 8 * 2**20

Row = tuple[Any, ...]


def files() -> dict[str, Any]:
    roots = Path(BEFORE, "workspace"), Path(AFTER, "workspace")
    names = {str(path.relative_to(root)) for root in roots for path in root.rglob("*") if path.is_file()}
    changed = [name for name in sorted(names - {"answer.md"}) if not _same(roots[0] / name, roots[1] / name)]
    listed = []
    for place, name in enumerate(changed[:MOST_FILES]):
        old, new = (root / name for root in roots)
        kind = "added" if not old.is_file() else "changed" if new.is_file() else "removed"
        size = (new if new.is_file() else old).stat().st_size
        diff = _diff(old, new) if place < MOST_DIFFS and kind != "removed" and size <= LARGEST_FILE else {}
        listed.append({"path": name, "kind": kind, "size": size, **diff})
    return {"files": listed, "more_files": len(changed) - len(listed)}


def _same(old: Path, new: Path) -> bool:
    return old.is_file() and new.is_file() and filecmp.cmp(old, new, shallow=False)


def _diff(old: Path, new: Path) -> dict[str, Any]:
    before, after = text_of(old) if old.is_file() else "", text_of(new)
    if before is None or after is None:
        return {}
    sides = [text.splitlines() for text in (before, after)]
    diff = difflib.unified_diff(sides[0][:LINES_COMPARED], sides[1][:LINES_COMPARED], n=1, lineterm="")
    lines = [_short(line) for line in islice(diff, 2, MOST_LINES + 3)]
    cut = len(lines) > MOST_LINES or max(map(len, sides)) > LINES_COMPARED
    return {"lines": lines[:MOST_LINES], "cut": cut, "same_text": sides[0] == sides[1]}


def tables() -> Iterator[dict[str, Any]]:
    systems = {path.parent.name for root in (BEFORE, AFTER) for path in Path(root).glob("system/*/state.db")}
    for system in sorted(systems):
        paths = [Path(root, "system", system, "state.db") for root in (BEFORE, AFTER)]
        if _same(*paths):
            continue
        with ExitStack() as stack:
            old, new = (stack.enter_context(closing(_open(path))) for path in paths)
            for table in sorted(_names(old) | _names(new)):
                if change := _table(table, old, new):
                    yield {"system": system, "table": table, **change}


def _open(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(f"{path.as_uri()}?immutable=1" if path.exists() else ":memory:", uri=True)
    connection.text_factory = lambda raw: raw.decode(errors="replace")
    return connection


def _names(database: sqlite3.Connection) -> set[str]:
    names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    return {name for (name,) in names if not name.startswith("sqlite_")}


def _table(table: str, old: sqlite3.Connection, new: sqlite3.Connection) -> dict[str, Any] | None:
    was, now = (dict(db.execute("SELECT name, pk FROM pragma_table_info(?)", [table])) for db in (old, new))
    columns = list(now | was)
    before, after = _rows(old, table, was, columns), _rows(new, table, now, columns)
    removed, added = list((before - after).elements()), list((after - before).elements())
    note = "created" if not was else "dropped" if not now else "altered" if list(was) != list(now) else ""
    if not (removed or added or note):
        return None
    changed = []
    if key := [place for place, column in enumerate(columns) if now.get(column)]:
        by_key = {tuple(row[place] for place in key): row for row in removed}
        changed = [(twin, row) for row in added if (twin := by_key.pop(tuple(row[p] for p in key), None))]
        removed = list((Counter(removed) - Counter(twin for twin, _ in changed)).elements())
        added = list((Counter(added) - Counter(row for _, row in changed)).elements())
    rows = [
        *(_listed("added", row, row) for row in added[:MOST_ROWS]),
        *(_listed("changed", twin, row) for twin, row in changed[:MOST_ROWS]),
        *(_listed("removed", row, row) for row in removed[:MOST_ROWS]),
    ]
    counts = {"added": len(added), "changed": len(changed), "removed": len(removed)}
    more = sum(counts.values()) - len(rows)
    return {"note": note, "columns": columns, **counts, "rows": rows, "more_rows": more}


def _rows(database: sqlite3.Connection, table: str, has: dict[str, int], columns: list[str]) -> Counter[Row]:
    picked = ", ".join(_quoted(column) if column in has else "NULL" for column in columns)
    return Counter(database.execute(f"SELECT {picked} FROM {_quoted(table)}") if has else ())


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _listed(kind: str, old: Row, new: Row) -> dict[str, Any]:
    cells = [
        {"value": _short(value)} if value == was else {"value": _short(value), "was": _short(was)}
        for was, value in zip(old, new, strict=True)
    ]
    return {"kind": kind, "cells": cells}


def _short(value: Any) -> str:
    text = "NULL" if value is None else f"{len(value):,} bytes" if isinstance(value, bytes) else str(value)
    return text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "…"


if __name__ == "__main__":
    found = list(tables())
    reply({**files(), "tables": found[:MOST_TABLES], "more_tables": max(0, len(found) - MOST_TABLES)})
