"""The search index and the edition, in the SQL of whichever database is in use."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from django.db import connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Q

from apps.tasks import postgres, sqlite
from apps.tasks.models import SearchEntry


class Dialect(Protocol):
    def install_index(self, database: BaseDatabaseWrapper, tables: Sequence[str]) -> None: ...
    def entries(self, terms: Sequence[tuple[str, bool]]) -> list[int]: ...
    def matching(self, terms: Sequence[tuple[str, bool]]) -> Q: ...
    def bulk_writes(self) -> AbstractContextManager[None]: ...
    def after_batch(self) -> None: ...


_BY_VENDOR: dict[str, Dialect] = {"sqlite": sqlite, "postgresql": postgres}


def current() -> Dialect:
    return _BY_VENDOR[connection.vendor]


def install_index(using: str, **signal: Any) -> None:
    """Runs after every migration, because SQLite loses a table's triggers when Django alters the table."""
    database = connections[using]
    tables = database.introspection.table_names()
    if SearchEntry._meta.db_table in tables:
        _BY_VENDOR[database.vendor].install_index(database, tables)


def edition() -> object:
    """A value that changes with every write to a task, by any process."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT stamp FROM tasks_edition")
        return cursor.fetchone()[0]
