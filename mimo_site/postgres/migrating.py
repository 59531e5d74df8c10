"""One process at a time looks at the schema, whichever machine it is on."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from django.db import connection

SCHEMA_LOCK = int.from_bytes(b"mimo:ddl")


@contextmanager
def schema_lock() -> Iterator[None]:
    try:
        # Not from the pool, which would wait and then hide the reason for a refusal.
        holder = psycopg.connect(**connection.get_connection_params(), autocommit=True)
    except psycopg.OperationalError as error:
        raise SystemExit(
            f"PostgreSQL cannot be reached: {str(error).strip()}\nStart it, or correct DATABASE_URL."
        ) from error
    with holder:
        if (encoding := holder.info.parameter_status("server_encoding")) != "UTF8":
            raise SystemExit(
                f"The database in DATABASE_URL is encoded in {encoding}. Make one with ENCODING 'UTF8'."
            )
        holder.execute("SELECT pg_advisory_lock(%s)", [SCHEMA_LOCK])
        yield
