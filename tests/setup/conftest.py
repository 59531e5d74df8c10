from contextlib import contextmanager

import pytest

from apps.sandboxes.engine import private
from tests.setup.registry import Registry
from tests.support.needs import missing
from tests.support.private_engine import remove_engine


@pytest.fixture
def own_engine(tmp_path, settings, monkeypatch):
    """The folder of a private engine that is not yet started. This process and its children use no other."""
    with private_engine_in(tmp_path / "engine", settings, monkeypatch) as folder:
        yield folder


@contextmanager
def private_engine_in(folder, settings, monkeypatch):
    if obstacle := private.obstacle():
        missing(f"A private engine cannot be started. {obstacle}")
    monkeypatch.delenv("DOCKER_HOST", raising=False)
    monkeypatch.setenv("MIMO_ENGINE_DIR", str(folder))
    settings.MIMO_ENGINE_DIR = str(folder)
    try:
        yield folder
    finally:
        remove_engine(folder)


@pytest.fixture(scope="session")
def registry(tmp_path_factory):
    with Registry(tmp_path_factory.mktemp("registry")) as registry:
        yield registry
