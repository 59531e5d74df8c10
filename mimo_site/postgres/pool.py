"""psycopg's pool, made quick to recover from a restart of PostgreSQL."""

import atexit
import select
import time
from collections.abc import Callable
from typing import Any

from psycopg import Connection
from psycopg_pool import ConnectionPool, PoolTimeout

RETRY_SECONDS = 1.0


class Pool(ConnectionPool):
    def __init__(self, parameters: dict[str, Any], configure: Callable[[Any], Any], **options: Any) -> None:
        super().__init__(
            kwargs=parameters | {"autocommit": True},
            configure=configure,
            open=False,
            min_size=1,
            # Left to itself, it doubles its pauses, and may sleep for minutes after the server is back.
            reconnect_timeout=RETRY_SECONDS,
            **options,
        )
        atexit.register(self.close)

    def getconn(self, timeout: float | None = None) -> Connection[Any]:
        """The pool's own check costs a round trip, and sleeps longer after each dead connection."""
        deadline = time.monotonic() + (timeout or self.timeout)
        while time.monotonic() < deadline:
            try:
                connection = super().getconn(RETRY_SECONDS)
            except PoolTimeout:
                continue
            if not _was_hung_up(connection):
                return connection
            connection.close()
            self.putconn(connection)
        raise PoolTimeout(
            f"PostgreSQL gave no connection within {timeout or self.timeout:g} s. Check that it is running,"
            " and that its max_connections allows MIMO_DATABASE_CONNECTIONS for every process."
        )


def _was_hung_up(connection: Connection[Any]) -> bool:
    """A server has nothing to say to an idle client but goodbye."""
    watch = select.poll()
    watch.register(connection.fileno(), select.POLLIN)
    return bool(watch.poll(0))
