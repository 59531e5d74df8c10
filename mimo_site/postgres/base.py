"""Django's PostgreSQL backend, with one write transaction at a time, as on SQLite.

The console's transactions are short, and each checks something and then writes: a cap, a claim, a lease.
Taking turns makes them mean the same on both databases. Reading never waits.
"""

from django.db.backends.postgresql import base

WRITER_LOCK = int.from_bytes(b"mimo")


class DatabaseWrapper(base.DatabaseWrapper):
    def set_autocommit(
        self, autocommit: bool, force_begin_transaction_with_broken_autocommit: bool = False
    ) -> None:
        super().set_autocommit(autocommit, force_begin_transaction_with_broken_autocommit)
        if force_begin_transaction_with_broken_autocommit:  # only the outermost `atomic` passes this
            try:
                with self.cursor() as cursor:
                    cursor.execute("SELECT pg_advisory_xact_lock(%s)", [WRITER_LOCK])
            except BaseException:
                self.close()  # `atomic` has not begun, so nothing else would end this transaction
                raise
