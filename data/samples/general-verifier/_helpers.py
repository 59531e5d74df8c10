"""Functions for the samples' check code. This text is put before it, so these names are its globals."""

from __future__ import annotations

import hashlib
import sqlite3
from contextlib import closing
from pathlib import Path


def db_path(workspace, system):
    return Path(workspace).resolve().parent / "system" / system / "state.db"


def db_tables(path):
    """Every table's rows, by the table's name. A database that is absent is an error, and is not created."""
    with closing(sqlite3.connect(f"{Path(path).as_uri()}?mode=rw", uri=True)) as db:
        db.row_factory = sqlite3.Row
        names = [row["name"] for row in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {name: [dict(row) for row in db.execute(f'SELECT * FROM "{name}"')] for name in names}


def changed_files(workspace, hashes):
    def digest(path):
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest()

    return [name for name, expected in hashes.items() if digest(Path(workspace) / name) != expected]


def docx_text(path):
    """The paragraphs and table cells of a Word file, or nothing if it is absent or is not one."""
    import docx
    from docx.opc.exceptions import PackageNotFoundError

    try:
        document = docx.Document(str(path))
    except PackageNotFoundError:
        return ""
    cells = [cell for table in document.tables for row in table.rows for cell in row.cells]
    return "\n".join(part.text for part in [*document.paragraphs, *cells])


def outcome(problems):
    return {"score": 0.0 if problems else 1.0, "detail": "; ".join(problems) or "As expected"}
