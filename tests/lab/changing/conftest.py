import pytest


@pytest.fixture
def engineer(client, lead):
    client.force_login(lead)
    return client
