import pytest
from hypothesis import settings

from apps.accounts.models import Role, User

pytest_plugins = [
    "tests.support.browser",
    "tests.support.console",
    "tests.support.engine",
    "tests.support.helper_image",
    "tests.support.judge",
    "tests.support.backends",
    "tests.support.switching",
    "tests.support.team",
    "tests.support.toys",
]

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share a process, and so do all that use the browser tests' one site."""
    for item in items:
        file = item.nodeid.partition("::")[0]
        item.add_marker(pytest.mark.xdist_group("site" if "site" in item.fixturenames else file))


@pytest.fixture
def annotator(db):
    return User.objects.create_user("annotator", role=Role.ANNOTATOR)


@pytest.fixture
def teammate(db):
    return User.objects.create_user("teammate", role=Role.ANNOTATOR)


@pytest.fixture
def lead(db):
    return User.objects.create_user("lead", role=Role.LEAD)


@pytest.fixture
def reviewer(db):
    return User.objects.create_user("reviewer", role=Role.REVIEWER)
