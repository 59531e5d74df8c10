import pytest
from hypothesis import settings

from apps.accounts.models import Role, User

pytest_plugins = [
    "tests.support.browser",
    "tests.support.console",
    "tests.support.engine",
    "tests.support.helper",
    "tests.support.judge",
    "tests.support.toys",
]

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")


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
