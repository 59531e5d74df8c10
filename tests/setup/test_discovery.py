import socket
import tempfile

import pytest
from docker.context import ContextAPI

from apps.sandboxes.engine import connection, discovery, facts
from apps.sandboxes.errors import NoEngine
from tests.support.needs import free_port


@pytest.fixture
def docker_config(tmp_path, monkeypatch, settings):
    """An empty Docker configuration, and no setting that names an engine."""
    (tmp_path / "config.json").write_text("{}")
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    monkeypatch.delenv("DOCKER_CONTEXT", raising=False)
    monkeypatch.delenv("DOCKER_HOST", raising=False)
    monkeypatch.setattr(discovery, "DEFAULT_SOCKET", f"unix://{tmp_path}/default.sock")
    settings.MIMO_ENGINE_DIR = ""
    return tmp_path


@pytest.fixture
def engine_url(engine):
    return connection.address().url


def use_context(url):
    ContextAPI.create_context("desktop-linux", host=url)
    ContextAPI.set_current_context("desktop-linux")


def test_the_current_context_is_used_as_with_docker_desktop(engine_url, docker_config):
    use_context(engine_url)
    assert discovery.find()[0].source == "the Docker context desktop-linux"


def test_a_context_that_is_down_gives_way_to_the_default_socket(engine_url, docker_config, monkeypatch):
    use_context(f"unix://{docker_config}/desktop.sock")
    monkeypatch.setattr(discovery, "DEFAULT_SOCKET", engine_url)
    assert discovery.find()[0].source == "the default socket"


def test_a_damaged_context_is_passed_over(docker_config):
    use_context(f"unix://{docker_config}/desktop.sock")
    next(docker_config.rglob("meta.json")).write_text("{")
    sources = [address.source for address in discovery.candidates()]
    assert sources == ["the default socket", "the console's private engine"]


@pytest.mark.parametrize("host", ["nonsense://", "tcp://127.0.0.1:port", "ftp://127.0.0.1"])
def test_a_malformed_docker_host_is_named(monkeypatch, host):
    monkeypatch.setenv("DOCKER_HOST", host)
    assert "DOCKER_HOST" in connection.problem()


def test_an_ssh_address_is_told_the_way_round(monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"ssh://me@127.0.0.1:{free_port()}")
    assert "ssh -L" in connection.problem()


def test_free_space_is_read_where_the_images_are(tmp_path, monkeypatch):
    monkeypatch.setattr(facts, "CONTAINERD_SETTINGS", settings := tmp_path / "config.toml")
    classic = {"DockerRootDir": "/big/docker", "Containerd": {"Address": "/run/containerd/containerd.sock"}}
    shared = {**classic, "DriverStatus": [["driver-type", "io.containerd.snapshotter.v1"]]}
    own = {**shared, "Containerd": {"Address": "/run/docker/containerd/containerd.sock"}}
    folders = [str(facts.folder_of(info)) for info in (classic, own, shared)]
    assert folders == ["/big/docker", "/big/docker", "/var/lib/containerd"]
    settings.write_text('version = 2\nroot = "/big/containerd"\n')
    assert str(facts.folder_of(shared)) == "/big/containerd"


def test_an_engine_that_hangs_is_asked_once_for_many_pages(monkeypatch):
    monkeypatch.setattr(discovery, "PROBE_SECONDS", 1)
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as silent:
        silent.bind(f"{folder}/s")
        silent.listen(50)
        monkeypatch.setenv("DOCKER_HOST", f"unix://{folder}/s")
        assert all(connection.problem() for _ in range(10))
        with pytest.raises(NoEngine), connection.engine():
            pass
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()
