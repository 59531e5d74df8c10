"""`pytest --postgres` runs the in-process tests on PostgreSQL."""

import environ
import pytest
from django.conf import settings
from django.db import connections

from mimo_site.postgres import base
from tests.support.services import Postgres


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="run the in-process tests on PostgreSQL")


def pytest_runtest_setup(item):
    if item.config.getoption("postgres") and item.get_closest_marker("sqlite"):
        pytest.skip("about SQLite itself")


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request, django_db_modify_db_settings_parallel_suffix):
    if request.config.getoption("postgres"):
        server = Postgres().start("-F")
        request.addfinalizer(server.remove)
        base.SILENT_SECONDS = 0  # a whole test is one transaction
        del connections["default"]
        database = settings.DATABASES["default"]
        database.update(environ.Env.db_url_config(server.url("postgres"), engine="mimo_site.postgres"))
        database["OPTIONS"] = {"pool": {"max_size": 10}}
        database["TEST"]["NAME"] = "mimo_test"
