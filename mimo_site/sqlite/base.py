"""Django's SQLite backend, with a pool for the server.

Each request has a thread, and so a connection, of its own. A new connection reads the schema and prepares
every statement again, and closing the last one writes the whole log back and waits for the disk.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Empty, Full, LifoQueue
from typing import Any
from weakref import WeakSet

from django.db.backends.sqlite3 import base, operations

from mimo_site.storable import JsonAsText, mend_parameters

MOST_IDLE = 8


class Operations(JsonAsText, operations.DatabaseOperations):
    pass


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = Operations
    idle: LifoQueue[sqlite3.Connection] | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(mend_parameters)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        self.cursors: WeakSet[sqlite3.Cursor] = WeakSet()
        if idle := self.idle:
            with suppress(Empty):
                return idle.get_nowait()
        return super().get_new_connection(conn_params)

    def create_cursor(self, name: str | None = None) -> Any:
        cursor = super().create_cursor(name)
        self.cursors.add(cursor)
        return cursor

    def _close(self) -> None:
        # Django goes on holding a connection that is closed inside an atomic block.
        if (idle := self.idle) and not (self.in_atomic_block or self.connection.in_transaction):
            for cursor in self.cursors:  # a half-read one would keep the next user in the past
                cursor.close()
            with suppress(Full):
                return idle.put_nowait(self.connection)
        super()._close()  # type: ignore[misc]


@contextmanager
def pooling() -> Iterator[None]:
    """Within the block, a connection that any thread closes is kept for the next."""
    idle = DatabaseWrapper.idle = LifoQueue(MOST_IDLE)
    try:
        yield
    finally:
        DatabaseWrapper.idle = None
        with suppress(Empty):
            while True:
                idle.get_nowait().close()
