"""In this folder `db` is a new database on a real PostgreSQL, with real transactions."""

import pytest
from django.core.management import call_command

from tests.support.switching import switched


def pytest_collection_modifyitems(items):
    """Making the schema takes longer than these tests, so they share a process."""
    for item in items:
        if "template" in item.fixturenames:
            item.own_markers[:] = [mark for mark in item.own_markers if mark.name != "xdist_group"]
            item.add_marker(pytest.mark.xdist_group("postgres"))


@pytest.fixture(scope="session")
def template(postgres, django_db_blocker):
    url = postgres.new_database()
    with django_db_blocker.unblock(), switched(url):
        call_command("migrate", verbosity=0)
    return url.rpartition("/")[2]


@pytest.fixture
def database_url(postgres, template):
    return postgres.new_database(template)


@pytest.fixture
def db(database_url, django_db_blocker):
    with django_db_blocker.unblock(), switched(database_url):
        yield
