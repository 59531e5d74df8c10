"""Answer one request about a submission's databases. It is JSON on standard input, as is the reply."""

import json
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Any

ROOT = Path("/databases")  # before/<system>/state.db and after/<system>/state.db
LARGEST_VALUE = 16 * 2**20
READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
DESCRIBING = {"table_info", "table_xinfo", "table_list", "index_list", "index_info", "foreign_key_list"}
SCHEMAS = {"after": "main", "before": "before"}


def connect(system: str, seconds: float) -> sqlite3.Connection:
    """The files are copies, and are opened for writing so that a journal is recovered as the grader's is."""
    paths = {side: ROOT / side / system / "state.db" for side in SCHEMAS}
    for path in paths.values():
        path.parent.mkdir(parents=True, exist_ok=True)
    db = sqlite3.connect(paths["after"], isolation_level=None)
    db.text_factory = lambda data: data.decode(errors="replace")
    db.execute("ATTACH ? AS before", [str(paths["before"])])
    db.execute("PRAGMA query_only = ON")
    db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LARGEST_VALUE)
    db.set_authorizer(authorize)
    deadline = time.monotonic() + seconds
    db.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
    return db


def authorize(action: int, name: str | None, *rest: object) -> int:
    describing = action == sqlite3.SQLITE_PRAGMA and (name or "").lower() in DESCRIBING
    # Table-valued functions, such as json_each, declare themselves by an update that writes nothing.
    declaring = action == sqlite3.SQLITE_UPDATE and name == "sqlite_master"
    return sqlite3.SQLITE_OK if action in READING or describing or declaring else sqlite3.SQLITE_DENY


def catalogue(request: dict[str, Any]) -> dict[str, Any]:
    systems = sorted({path.parent.name for path in ROOT.glob("*/*/state.db")})
    return {"systems": [describe(system, request["seconds"]) for system in systems]}


def describe(system: str, seconds: float) -> dict[str, Any]:
    tables: dict[str, dict[str, Any]] = {}
    try:
        with closing(connect(system, seconds)) as db:
            for side, schema in SCHEMAS.items():
                listing = f"SELECT name, sql FROM {schema}.sqlite_master WHERE type IN ('table', 'view')"
                for name, sql in db.execute(listing).fetchall():
                    tables.setdefault(name, {"name": name, "sql": sql, "counts": {}})["counts"][side] = None
            for name, table in tables.items():
                selects = table["selects"] = selections(name, list(table["counts"]))
                table["counts"] = {side: count(db, select) for side, select in selects.items()}
    except sqlite3.Error as error:
        return {"name": system, "tables": [], "problem": str(error)}
    return {"name": system, "tables": [tables[name] for name in sorted(tables)], "problem": ""}


def selections(table: str, sides: list[str]) -> dict[str, str]:
    """A changed row is among the removed ones as it was, and among the added ones as it is."""
    quoted = '"' + table.replace('"', '""') + '"'
    selects = {side: f"SELECT * FROM {SCHEMAS[side]}.{quoted}" for side in sides}
    for name, one, other in (("added", "after", "before"), ("removed", "before", "after")):
        if one in sides:
            selects[name] = f"{selects[one]} EXCEPT {selects[other]}" if other in sides else selects[one]
    return selects


def count(db: sqlite3.Connection, select: str) -> int | None:
    try:
        return db.execute(f"SELECT count(*) FROM ({select})").fetchone()[0]
    except sqlite3.Error:
        return None


def rows(request: dict[str, Any]) -> dict[str, Any]:
    found: list[list[list[str]]] = []
    room = request["characters"]
    try:
        with closing(connect(request["system"], request["seconds"])) as db:
            cursor = db.execute(request["sql"])
            columns = [column[0][: request["cell"]] for column in cursor.description or ()]
            for row in cursor:
                if len(found) == request["rows"] or room <= 0:
                    return {"columns": columns, "rows": found, "more": True}
                found.append([cell(value, request["cell"]) for value in row])
                room -= sum(len(text) + 10 for _, text in found[-1])
            return {"columns": columns, "rows": found, "more": False}
    except (sqlite3.Error, MemoryError) as error:
        return {"error": str(error) or "out of memory", "code": getattr(error, "sqlite_errorname", "")}


def cell(value: object, longest: int) -> list[str]:
    if value is None:
        return ["null", "NULL"]
    if isinstance(value, bytes):
        return ["blob", f"{len(value):,} bytes: {value[:16].hex(' ')}{'…' if len(value) > 16 else ''}"]
    if isinstance(value, str):
        rest = f"… ({len(value):,} characters)" if len(value) > longest else ""
        return ["text", value[:longest] + rest]
    return ["number", repr(value)]


if __name__ == "__main__":
    asked = json.load(sys.stdin)
    json.dump(rows(asked) if "sql" in asked else catalogue(asked), sys.stdout)
