import secrets
import shutil
import tarfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from apps.sandboxes import local_images
from apps.sandboxes.engine import connection, private
from apps.sandboxes.engine.build import describe
from apps.sandboxes.errors import SandboxError
from apps.sandboxes.local_images import BASE, ensure_base, ensure_built
from tests.support.needs import free_port

TOOLS = "python -m pytest --version && git --version && command -v python3 pytest less nano vi ps && uname -m"


def output_of(image, command):
    with connection.engine() as client:
        config = client.create_host_config(network_mode="none")
        container = client.create_container(image, ["bash", "-lc", command], host_config=config)
        try:
            client.start(container)
            status, output = client.wait(container)["StatusCode"], client.logs(container).decode()
        finally:
            client.remove_container(container, force=True)
    assert status == 0, output
    return output


@pytest.fixture
def context(tmp_path):
    folder = tmp_path / "context"
    folder.mkdir()
    (folder / "Dockerfile").write_text(f"FROM {BASE}\nCOPY . /made\n")
    (folder / "tool").write_text(f"#!/bin/sh\necho {secrets.token_hex(4)}\n")
    return folder


@pytest.fixture
def tag(engine, context, settings):
    """A tag of the test's own. Its images carry the label by which the `engine` fixture removes them."""
    with (context / "Dockerfile").open("a") as dockerfile:
        dockerfile.write(f"LABEL mimo-console.home={settings.MIMO_HOME}\n")
    return f"mimo-console/test-{secrets.token_hex(4)}:1"


def test_the_base_has_the_tools_that_the_samples_need(engine):
    assert output_of(BASE, TOOLS).endswith("x86_64\n")


def test_an_image_is_built_again_only_when_a_files_content_changes(tag, context):
    ensure_built(tag, context)
    first = describe(tag)["Id"]
    (context / "tool").chmod(0o600)
    (context / "__pycache__").mkdir()
    (context / "__pycache__/tool.pyc").write_text("left by pip")
    stages = []
    ensure_built(tag, context, stages.append)
    assert (stages, describe(tag)["Id"]) == ([], first)

    (context / "tool").write_text("#!/bin/sh\necho changed\n")
    ensure_built(tag, context)
    assert output_of(tag, "/made/tool; ls /made; stat -c %a /made/Dockerfile").split() == [
        "changed",
        "Dockerfile",
        "tool",
        "644",
    ]


@pytest.mark.full
def test_a_build_does_not_depend_on_the_users_credential_helpers(tag, context, tmp_path, monkeypatch):
    (tmp_path / "config.json").write_text('{"credsStore": "not-installed"}')
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    ensure_built(tag, context)
    assert describe(tag)


def test_an_image_is_out_of_date_on_another_base(tag, context, tmp_path):
    child, child_context = f"{tag}-child", tmp_path / "child"
    child_context.mkdir()
    (child_context / "Dockerfile").write_text(f"FROM {tag}\n")
    ensure_built(tag, context)
    ensure_built(child, child_context)
    assert local_images.is_current(child, child_context)
    (context / "tool").write_text("changed")
    ensure_built(tag, context)
    assert not local_images.is_current(child, child_context)


def test_builds_of_one_tag_at_once_build_it_once(tag, context):
    stages = [[], []]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda seen: ensure_built(tag, context, seen.append), stages))
    assert sorted(f"Building {tag}" in seen for seen in stages) == [False, True]


def test_a_build_has_no_network_and_its_failure_shows_its_output(tag, context):
    with (context / "Dockerfile").open("a") as dockerfile:
        dockerfile.write("RUN echo found $(ls /sys/class/net/*/ifindex | grep -c -e /e -e /w) cards; false\n")
    with pytest.raises(SandboxError, match=r"(?s)could not be built.*found 0 cards"):
        ensure_built(tag, context)
    assert describe(tag) is None


def test_with_neither_a_registry_nor_mmdebstrap_the_remedy_is_named(
    own_engine, tmp_path, settings, monkeypatch
):
    private.ensure_running(create=True)
    settings.MIMO_CACHE_DIR = tmp_path / "cache"
    settings.MIMO_BASE_IMAGE = f"127.0.0.1:{free_port()}/debian:bookworm"
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(tmp_path))
        with pytest.raises(SandboxError, match=r"could not be reached.*install mmdebstrap"):
            ensure_base()


@pytest.mark.full
def test_the_base_is_bootstrapped_then_cached_and_is_pulled_where_it_can_be(
    own_engine, registry, tmp_path, settings
):
    private.ensure_running(create=True)
    cache = settings.MIMO_CACHE_DIR = tmp_path / "cache"
    cache.mkdir()
    (cache / "mimo-console-base-1.tar").write_text("cut short")
    settings.MIMO_BASE_IMAGE = f"{registry.host}/debian:bookworm"

    def made_again():
        stages = []
        if describe(BASE):
            with connection.engine() as client:
                client.remove_image(BASE)
        ensure_base(lambda label, *amount: stages.append(label))
        assert output_of(BASE, TOOLS)
        return stages

    assert any("Debian's packages" in stage for stage in made_again())
    bootstrapped = describe(BASE)["Id"]
    assert made_again() == ["Loading the base image"]
    assert describe(BASE)["Id"] == bootstrapped

    with tarfile.open(cache / "mimo-console-base-1.tar") as archive:
        registry.push("debian", archive.extractfile("layer.tar").read(), tag="bookworm")
    shutil.rmtree(cache)
    assert made_again()[-1] == f"Building {BASE}"
