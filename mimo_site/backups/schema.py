"""The database's migrations and transactions, as a backup and a restore need them."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.apps import apps
from django.apps.registry import Apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from apps.jobs.errors import Failure
from mimo_site.backups import rows

Migration = tuple[str, str]

# Any command on a new installation may fill these.
FILLED_UNASKED = {"contenttypes.contenttype", "auth.permission", "sandboxes.installation"}
DERIVED = ("tasks_index", "tasks_edition")  # no models: `migrate` makes them from the rows
START_EMPTY = "Restore with a new MIMO_HOME, or with DATABASE_URL naming an empty database."


def applied() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def unknown(migrations: list[Migration]) -> list[str]:
    known = MigrationLoader(None).graph.nodes
    return [".".join(migration) for migration in migrations if migration not in known]


@contextmanager
def read_snapshot() -> Iterator[None]:
    """Every read sees one instant. Not `atomic`, which would keep every writer waiting."""
    is_sqlite = connection.vendor == "sqlite"
    _run("BEGIN DEFERRED" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
    try:
        _allow_pauses()
        yield
    finally:
        if connection.errors_occurred:
            connection.close()
        else:
            _run("ROLLBACK")


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """One transaction for tables and rows alike."""
    if connection.vendor == "sqlite":
        _run("PRAGMA journal_mode=WAL")
    # SQLite alters tables only with these checks off, and cannot switch them inside a transaction.
    with connection.constraint_checks_disabled(), transaction.atomic():
        _allow_pauses()
        yield


def require_empty() -> None:
    present = connection.introspection.table_names()
    if foreign := unknown(applied()):
        raise Failure(f"The database is a later version's or another program's ({foreign[0]}). {START_EMPTY}")
    used = [
        str(model._meta.verbose_name_plural)
        for label, model in rows.tables(apps).items()
        if label not in FILLED_UNASKED and model._meta.db_table in present and model._base_manager.exists()
    ]
    if used:
        raise Failure(f"This installation is not empty: it has {', '.join(used[:3])}. {START_EMPTY}")


def start_at(migrations: list[Migration]) -> Apps:
    """Replace the console's tables with empty ones as they were after these migrations."""
    ours = [model._meta.db_table for model in apps.get_models(include_auto_created=True)]
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    present = connection.introspection.table_names()
    for table in (*DERIVED, *ours, MigrationRecorder.Migration._meta.db_table):
        if table in present:
            _run(f"DROP TABLE {connection.ops.quote_name(table)}{cascade}")
    then = _migrate(set(migrations))
    for model in rows.tables(then).values():  # a migration may have added rows, which the archive has too
        _run(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
    return then


def carry_on(then: Apps) -> None:
    """Once the rows are in: check them, and bring them up to this version."""
    connection.check_constraints()
    for statement in connection.ops.sequence_reset_sql(no_style(), list(rows.tables(then).values())):
        _run(statement)
    _migrate(set(MigrationLoader(None).graph.nodes))
    call_command("migrate", verbosity=0, interactive=False)  # its signal builds the search index
    if connection.vendor == "postgresql":
        _run("ANALYZE")


def _migrate(wanted: set[Migration]) -> Apps:
    def settle(action: str, migration: object = None, fake: object = False) -> None:
        # PostgreSQL alters no table that has checks outstanding, and no commit comes to run them.
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, settle)
    wanted = wanted - set(executor.loader.applied_migrations)
    whole = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    plan = [step for step in whole if (step[0].app_label, step[0].name) in wanted]
    return executor.migrate(None, plan).apps


def _allow_pauses() -> None:
    """Files are copied while the transaction is open."""
    if connection.vendor == "postgresql":
        _run("SET LOCAL idle_in_transaction_session_timeout = 0")


def _run(statement: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement)
