"""The real engine, shared by the tests' own process and by the consoles that they start."""

import shutil
from contextlib import suppress
from pathlib import Path

import docker.errors
import pytest
from django.conf import settings
from django.test import override_settings

from apps.sandboxes import local_images
from apps.sandboxes.engine import connection, private
from apps.sandboxes.errors import SandboxError
from tests.support.needs import missing

HOME_LABEL = "mimo-console.home"


@pytest.fixture(scope="session")
def engine(tmp_path_factory):
    """A low-level Docker client, on an engine that has the base image."""
    # Tests ask no public registry for anything that they can make here.
    debian = "" if shutil.which("mmdebstrap") else settings.MIMO_BASE_IMAGE
    try:
        private.ensure_running(create=True)
        with override_settings(MIMO_BASE_IMAGE=debian):
            local_images.ensure_base()
    except SandboxError as error:
        missing(str(error))
    with connection.address().connect(timeout=600) as client:
        yield client
        remove_what_was_made(client, [tmp_path_factory.getbasetemp(), settings.MIMO_HOME])


def remove_what_was_made(client, folders):
    """Remove the containers and images of every installation whose home is in one of the folders."""

    def made_here(things):
        return [
            thing["Id"]
            for thing in things
            if any(Path(thing["Labels"][HOME_LABEL]).is_relative_to(folder) for folder in folders)
        ]

    labelled = {"label": HOME_LABEL}
    ours = set(made_here(images := client.images(all=True, filters=labelled)))
    for name in {image["Labels"].get("mimo-console.installation") for image in images if image["Id"] in ours}:
        for base in client.images(f"mimo-{name}/base"):
            for tag in base["RepoTags"]:
                if tag.startswith(f"mimo-{name}/"):
                    with suppress(docker.errors.APIError):
                        client.remove_image(tag)
    for container in made_here(client.containers(all=True, filters=labelled)):
        with suppress(docker.errors.APIError):
            client.remove_container(container, force=True)
    # An image cannot go before its children, so go round until nothing more goes.
    before = None
    while (images := made_here(client.images(all=True, filters=labelled))) and images != before:
        before = images
        for image in images:
            with suppress(docker.errors.APIError):
                client.remove_image(image, force=True)


@pytest.fixture
def no_engine(tmp_path, monkeypatch):
    """DOCKER_HOST names a socket that nobody listens on."""
    url = f"unix://{tmp_path}/none.sock"
    monkeypatch.setenv("DOCKER_HOST", url)
    return url
