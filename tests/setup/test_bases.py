"""Bases on either of Docker's image stores, which give one image different ids."""

import secrets

import pytest

from apps.jobs.progress import silent
from apps.sandboxes import bases, stored_bases
from apps.sandboxes.engine import build, images
from apps.sandboxes.models import Layer
from tests.setup.registry import digest, layer_of

pytestmark = pytest.mark.full

OTHER_STORES_ID = digest(b"as the other image store names it")


@pytest.fixture
def obtain(engine, db):
    found = []

    def obtain(reference):
        found.append(bases.obtain(reference, silent))
        return found[-1]

    yield obtain
    for base in found:
        if image := bases.find(base):
            engine.remove_image(image.id, force=True)


@pytest.fixture
def loaded(engine, tmp_path):
    """An image that no registry has, under a name that does not say so."""
    tag = f"loaded-{secrets.token_hex(4)}:1"
    (tmp_path / "root.tar").write_bytes(layer_of(tag.encode()))
    build.write_archive(tmp_path / "root.tar", tag, ["KEPT=yes"], tmp_path / "image.tar")
    build.load_archive(tmp_path / "image.tar")
    return tag


@pytest.mark.parametrize("moved", [False, True])
def test_a_base_that_no_registry_has_comes_back_from_storage(obtain, loaded, engine, moved):
    base = obtain(loaded)
    assert stored_bases.is_irreplaceable(base)
    stored_bases.store(base)
    engine.remove_image(base.digest, force=True)
    if moved:
        Layer.objects.filter(pk=base.digest).update(digest=OTHER_STORES_ID)
        base.digest = OTHER_STORES_ID

    image = bases.require(base, silent)
    assert (image.layers, build.describe(image.id)["Config"]["Env"]) == (base.layers, ["KEPT=yes"])
    stages = []
    assert (bases.require(base, stages.append).id, stages) == (image.id, [])


def test_a_pulled_base_comes_back_by_its_digest_under_another_id(obtain, registry, engine):
    name = f"pulled-{secrets.token_hex(4)}"
    pushed = registry.push(name, layer_of(name.encode()))
    base = obtain(f"{registry.host}/{name}:1")
    assert base.repo_digest == f"{registry.host}/{name}@{pushed['digest']}"
    assert not stored_bases.is_irreplaceable(base)
    engine.remove_image(base.digest, force=True)
    base.digest = OTHER_STORES_ID
    assert bases.require(base, silent).layers == base.layers


@pytest.mark.parametrize("reference", ["team/tasks:1", "docker.io/team/tasks:1", "team/tasks:1@sha256:a"])
def test_the_digest_to_pull_is_that_of_the_tasks_own_repository(reference):
    digests = ["mimo-other/base@sha256:a", "team/tasks@sha256:a"]
    image = images.Image("sha256:a", [], digests, [], 0, None, {}, [])
    assert image.repo_digest(reference) == "team/tasks@sha256:a"
