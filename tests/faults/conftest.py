import pytest

from apps.sandboxes.engine import private
from tests.faults.promises import Promises
from tests.faults.site import Site
from tests.support.needs import missing
from tests.support.private_engine import PrivateEngine


@pytest.fixture(scope="package")
def own_engine(engine, toy_image, helper_image, tmp_path_factory):
    if obstacle := private.obstacle():
        missing(f"A private engine cannot be started. {obstacle}")
    own = PrivateEngine(tmp_path_factory.mktemp("faults") / "engine")
    try:
        own.start()
        own.take_images(engine, [toy_image, helper_image])
        yield own
    finally:
        own.remove()


@pytest.fixture(scope="package")
def common_site(own_engine, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("faults"), own_engine) as site:
        yield site


@pytest.fixture
def site(common_site):
    """As a test finds it, whatever the last one left."""
    yield common_site.mended()
    common_site.mended().end_episodes()


@pytest.fixture
def promises(site):
    """Already holds an answer, notes and a vote of people whom the fault does not concern."""
    promises = Promises(site)
    promises.go_about_business()
    return promises
