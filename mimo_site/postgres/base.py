"""Django's PostgreSQL backend, with one writer at a time and a few connections for many threads.

The console's transactions are short, and each checks something and then writes: a cap, a claim, a lease.
Taking turns makes them mean the same as on SQLite. Reading never waits.

A thread has a connection only while it has a transaction or a cursor open. So hundreds of threads that wait
for an engine or a judge hold none, and none is left with a dead one after PostgreSQL restarts.
"""

import re
from collections.abc import Callable
from typing import Any, Self
from weakref import WeakSet

from django.db.backends.postgresql import base, features
from psycopg import ClientCursor
from psycopg.pq import TransactionStatus

from mimo_site.postgres import columns
from mimo_site.postgres.pool import Pool
from mimo_site.storable import mend_parameters

WRITER_LOCK = int.from_bytes(b"mimo")
# A writer that falls silent is cut off before those who wait for it give up.
SILENT_SECONDS = 20
WAIT_SECONDS = 30
WRITES = re.compile(r"\s*(INSERT|UPDATE|DELETE)\b", re.IGNORECASE)
# Compiling takes longer than any of the console's queries, and lz4 is six times as quick as the default.
TUNING = """SET jit = off; SELECT set_config(name, 'lz4', false) FROM pg_settings
    WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals)"""


def _take_turn() -> str:
    return (
        f"SELECT set_config('lock_timeout', '{WAIT_SECONDS}s', true),"
        f" set_config('idle_in_transaction_session_timeout', '{SILENT_SECONDS}s', true),"
        f" set_config('tcp_user_timeout', '{SILENT_SECONDS}s', true);"
        f" SELECT pg_advisory_xact_lock({WRITER_LOCK});"
    )


class Cursor(ClientCursor):
    """Binds parameters itself, as Django's does, which allows several statements in one message."""

    on_close: Callable[[], None] | None = None

    def execute(self, query: Any, params: Any = None, **options: Any) -> Self:
        """A lone write takes its turn too, or it could fall between a transaction's check and its write."""
        if not (self.connection.autocommit and isinstance(query, str) and WRITES.match(query)):
            return super().execute(query, params, **options)
        super().execute(_take_turn() + query, params, **options)  # one message is one transaction
        while self.nextset():
            pass
        return self

    def close(self) -> None:
        super().close()
        if self.on_close:
            self.on_close()


class Features(features.DatabaseFeatures):
    # The writer's lock covers every row, and FOR UPDATE would refuse outer joins that SQLite takes.
    has_select_for_update = False


class DatabaseWrapper(base.DatabaseWrapper):
    features_class = Features
    data_types = columns.TYPES
    operators = columns.OPERATORS
    ops_class = columns.Operations
    SchemaEditorClass = columns.SchemaEditor
    _connection_pools: dict[str, Pool] = {}
    _changing = False  # while a connection is being taken or given back

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(mend_parameters)

    @property
    def pool(self) -> Pool | None:
        options = self.settings_dict["OPTIONS"].get("pool")
        if self.alias == base.NO_DB_ALIAS or not options:  # type: ignore[attr-defined]
            return None
        if self.alias not in self._connection_pools:
            made = Pool(self.get_connection_params(), self._configure_connection, **options)
            self._connection_pools.setdefault(self.alias, made)
        return self._connection_pools[self.alias]

    def get_connection_params(self) -> dict[str, Any]:
        # Without these, a server that vanished with its machine would be waited for for hours.
        patience = {"connect_timeout": 10, "keepalives_idle": 30, "tcp_user_timeout": 60_000}
        return patience | super().get_connection_params() | {"cursor_factory": Cursor}

    def _configure_connection(self, connection: Any) -> bool:
        connection.execute(TUNING)
        return super()._configure_connection(connection)  # type: ignore[misc]

    def connect(self) -> None:
        self._cursors: WeakSet[Any] = WeakSet()
        self._changing = True
        try:
            super().connect()
        finally:
            self._changing = False

    def create_cursor(self, name: str | None = None) -> Any:
        cursor = super().create_cursor(name)
        self._cursors.add(cursor)
        if not name:
            cursor.on_close = self._give_back
        return cursor

    def get_autocommit(self) -> bool:
        """Django's would take a connection to find out."""
        return self.autocommit if self.connection or self.in_atomic_block else True

    def _set_autocommit(self, autocommit: bool) -> None:
        super()._set_autocommit(autocommit)  # type: ignore[misc]
        self._give_back()  # before what runs on commit, which may call an engine

    def set_autocommit(
        self, autocommit: bool, force_begin_transaction_with_broken_autocommit: bool = False
    ) -> None:
        super().set_autocommit(autocommit, force_begin_transaction_with_broken_autocommit)
        if force_begin_transaction_with_broken_autocommit:  # only the outermost `atomic` passes this
            try:
                with self.wrap_database_errors:
                    self.connection.execute(_take_turn())
            except BaseException:
                self.close()  # `atomic` has not begun, so nothing else would end this transaction
                raise

    def _give_back(self) -> None:
        held = self.connection
        if (
            held
            and held.autocommit
            and not self._changing
            and held.pgconn.transaction_status in (TransactionStatus.IDLE, TransactionStatus.UNKNOWN)
            and all(cursor.closed for cursor in self._cursors)
            and self.pool
        ):
            self._close()

    def _close(self) -> None:
        self._changing = True
        try:
            for cursor in list(self._cursors):  # a half-read one would stay open on the server
                if not (cursor.closed or self.connection is None or self.connection.closed):
                    cursor.close()
        finally:
            self._changing = False
            super()._close()  # type: ignore[misc]
