"""PostgreSQL in place of SQLite in this process: for a block, or with `pytest --postgres` for all tests."""

from contextlib import contextmanager

import environ
import pytest
from django.conf import settings
from django.db import connections

from mimo_site.postgres import base, columns
from tests.support.backends import Postgres

POOL = 10


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="run the in-process tests on PostgreSQL")


def pytest_runtest_setup(item):
    if item.config.getoption("postgres") and item.get_closest_marker("sqlite"):
        pytest.skip("about SQLite itself")


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request, django_db_modify_db_settings_parallel_suffix):
    if request.config.getoption("postgres"):
        server = Postgres().start()
        request.addfinalizer(server.remove)
        base.SILENT_SECONDS = 0  # a whole test is one transaction
        columns.Operations.sql_flush = _deletions
        _switch(server.url("postgres"))


def _deletions(operations, style, tables, **options):
    """Between tests. TRUNCATE would make new files for every table and index, however empty."""
    return [";".join(f"DELETE FROM {operations.quote_name(table)}" for table in tables)]


def _switch(url):
    database = settings.DATABASES["default"] | environ.Env.db_url_config(url, engine="mimo_site.postgres")
    database |= {"OPTIONS": {"pool": {"max_size": POOL}}, "TEST": database["TEST"] | {"NAME": "mimo_test"}}
    settings.DATABASES["default"] = database
    connections["default"] = connections.create_connection("default")


@contextmanager
def switched(url):
    """For this thread, and those that first use the database within the block and end with it."""
    before, pools = connections["default"], base.DatabaseWrapper._connection_pools
    base.DatabaseWrapper._connection_pools = {}
    _switch(url)
    try:
        yield
    finally:
        connections["default"].close()
        connections["default"].close_pool()
        base.DatabaseWrapper._connection_pools = pools
        settings.DATABASES["default"], connections["default"] = before.settings_dict, before
