import pytest

from apps.tasks import samples


@pytest.fixture
def imported(transactional_db):
    samples.import_samples()
