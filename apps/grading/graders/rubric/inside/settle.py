"""Fold each database's log into its file, and put the untouched database beside it as the baseline.

A check that copies state.db, or opens it as immutable, would otherwise miss the latest writes.
"""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from .protocol import AFTER, BEFORE


def settle(database: Path) -> None:
    Path(f"{database}-shm").unlink(missing_ok=True)
    if any(Path(f"{database}-{log}").exists() for log in ("wal", "journal")):
        with closing(sqlite3.connect(database)) as connection:
            connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()


def main() -> None:
    for root in (BEFORE, AFTER):
        for database in Path(root).glob("system/*/state.db"):
            settle(database)
    for database in Path(BEFORE).glob("system/*/state.db"):
        folder = Path(AFTER, "system", database.parent.name)
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(database, folder / "state.db.pinned_backup")


if __name__ == "__main__":
    main()
