"""One process at a time looks at the schema, whichever machine it is on."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from django.db import connection

SCHEMA_LOCK = int.from_bytes(b"mimo:ddl")


@contextmanager
def schema_lock() -> Iterator[None]:
    with psycopg.connect(**connection.get_connection_params(), autocommit=True) as holder:
        if (encoding := holder.info.parameter_status("server_encoding")) != "UTF8":
            raise SystemExit(
                f"The database in DATABASE_URL is encoded in {encoding}. Make one with ENCODING 'UTF8'."
            )
        holder.execute("SELECT pg_advisory_lock(%s)", [SCHEMA_LOCK])
        yield
