"""The SQL that only SQLite understands."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import ExpressionWrapper, F, IntegerField, Q
from django.db.models.expressions import RawSQL
from django.db.models.lookups import In

# search.py cuts and folds the words, so the index needs no positions and the plainest tokenizer.
_INDEX = [
    """CREATE VIRTUAL TABLE tasks_index USING fts5(heading, body, content='tasks_searchentry',
       content_rowid='id', tokenize='ascii', detail=column, columnsize=0)""",
    "INSERT INTO tasks_index(tasks_index, rank) VALUES ('automerge', 16)",
    "INSERT INTO tasks_index(tasks_index) VALUES ('rebuild')",
]
_TRIGGERS = [
    """CREATE TRIGGER IF NOT EXISTS tasks_index_insert AFTER INSERT ON tasks_searchentry BEGIN
       INSERT INTO tasks_index(rowid, heading, body) VALUES (new.id, new.heading, new.body); END""",
    """CREATE TRIGGER IF NOT EXISTS tasks_index_delete AFTER DELETE ON tasks_searchentry BEGIN
       INSERT INTO tasks_index(tasks_index, rowid, heading, body)
       VALUES ('delete', old.id, old.heading, old.body); END""",
]
# Random, as a counter would come to the same number again after a rollback.
_NEW_EDITION = "UPDATE tasks_edition SET stamp = random()"
_EDITION = [
    "CREATE TABLE IF NOT EXISTS tasks_edition AS SELECT 0 AS stamp",
    _NEW_EDITION,
    *(
        f"CREATE TRIGGER IF NOT EXISTS tasks_edition_{event} AFTER {event} ON tasks_task "
        f"BEGIN {_NEW_EDITION}; END"
        for event in ("insert", "update", "delete")
    ),
]
_FOR_IMPORTS = {
    "synchronous": 1,  # normal
    "cache_size": -32_000,  # KiB
    "temp_store": 2,  # in memory
    "wal_autocheckpoint": 10_000,  # pages
}


def install_index(database: BaseDatabaseWrapper, tables: Sequence[str]) -> None:
    with database.cursor() as cursor:
        for statement in ([] if "tasks_index" in tables else _INDEX) + _TRIGGERS + _EDITION:
            cursor.execute(statement)


def entries(terms: Sequence[tuple[str, bool]]) -> list[int]:
    """Fetched as one value, which is several times faster than a row for each."""
    statement = "SELECT json_group_array(rowid) FROM tasks_index WHERE tasks_index MATCH %s"
    with connection.cursor() as cursor:
        return json.loads(cursor.execute(statement, [_query(terms)]).fetchone()[0])


def matching(terms: Sequence[tuple[str, bool]]) -> Q:
    found = RawSQL("SELECT rowid FROM tasks_index WHERE tasks_index MATCH %s", [_query(terms)])
    # Adding 0 makes SQLite scan the facets' index, where it would otherwise fetch each matching row.
    return Q(In(ExpressionWrapper(F("entry") + 0, IntegerField()), found))


def _query(terms: Sequence[tuple[str, bool]]) -> str:
    return " AND ".join(f'"{word}"{"*" * is_prefix}' for word, is_prefix in terms)


def after_batch() -> None:
    """The index merges its parts by itself."""


@contextmanager
def bulk_writes() -> Iterator[None]:
    """Commits on this connection do not wait for the disk. The first one afterwards makes them durable."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        before = {name: cursor.execute(f"PRAGMA {name}").fetchone()[0] for name in _FOR_IMPORTS}
    _set(_FOR_IMPORTS)
    try:
        yield
    finally:
        _set(before)


def _set(pragmas: dict[str, int]) -> None:
    with connection.cursor() as cursor:
        for name, value in pragmas.items():
            cursor.execute(f"PRAGMA {name}={value}")
