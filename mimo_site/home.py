"""MIMO_HOME, the folder that holds everything an installation stores."""

import secrets
from contextlib import AbstractContextManager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


def secret_key(home: Path) -> str:
    """The key kept in the folder, which is made on first use."""
    path = home / "secret_key"
    if not path.exists():
        with FileLock(home / "prepare.lock"):
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(48))
                draft.replace(path)
    return path.read_text().strip()


def preparing() -> AbstractContextManager[object]:
    if connection.vendor == "sqlite":
        return FileLock(settings.MIMO_HOME / "prepare.lock")
    from mimo_site.postgres.migrating import schema_lock  # psycopg is slow to load

    return schema_lock()


def migrate() -> None:
    with preparing():
        executor = MigrationExecutor(connection)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        if connection.vendor == "sqlite":
            # The mode is stored in the file. Setting it on each connection would contend for a lock.
            with connection.cursor() as cursor:
                cursor.execute("PRAGMA journal_mode=WAL")
        call_command("migrate", verbosity=0, interactive=False)
