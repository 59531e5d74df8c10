"""Where an engine may be listening, in order of preference, and which of those places answers."""

import hashlib
import os
import socket
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import docker
import docker.errors
import docker.utils
import requests
from django.conf import settings
from docker.context import ContextAPI
from docker.tls import TLSConfig
from requests.adapters import HTTPAdapter

from apps.sandboxes.errors import NoEngine

NO_ENGINE = "No container engine answers. Start Docker, or run `mimo-console setup`."
DEFAULT_SOCKET = "unix:///var/run/docker.sock"
PRIVATE_FOLDER = Path("/var/lib/mimo-console/engine")
PROBE_SECONDS = 5


class _Client(docker.APIClient):
    def merge_environment_settings(self, *request: Any) -> Any:
        """REQUESTS_CA_BUNDLE would replace the engine's authority, and no proxy carries a terminal."""
        self.trust_env = False
        return super().merge_environment_settings(*request)

    def _set_auth_headers(self, headers: dict[str, str]) -> None:
        """Builds pull nothing private. The SDK would run every credential helper, and fail if one does."""


@dataclass(frozen=True)
class Address:
    url: str
    source: str
    tls: TLSConfig | None = None

    def connect(self, timeout: int, version: str | None = None) -> docker.APIClient:
        client = _Client(
            self.url,
            version=version,
            timeout=timeout,
            tls=self.tls or False,
            max_pool_size=64,
        )
        if self.url.startswith(("tcp://", "https://")):
            adapter = HTTPAdapter(pool_maxsize=64)
            adapter.poolmanager.connection_pool_kw["socket_options"] = _watchful_options()
            client.mount(client.base_url, adapter)
        return client

    def api_version(self) -> str:
        """Empty if nothing answers here."""
        try:
            with self.connect(PROBE_SECONDS) as client:
                return client.api_version
        except (docker.errors.DockerException, requests.RequestException, ValueError):
            return ""

    @property
    def forbidden(self) -> bool:
        path = self.url.removeprefix("unix://")
        return path != self.url and os.access(path, os.F_OK) and not os.access(path, os.W_OK)


def _watchful_options() -> list[tuple[int, int, int]]:
    """A machine that vanishes closes no socket. Without these, a call to it would wait for half an hour."""
    wanted = {"TCP_NODELAY": 1, "TCP_KEEPIDLE": 15, "TCP_KEEPINTVL": 5, "TCP_USER_TIMEOUT": 45_000}
    known = [
        (socket.IPPROTO_TCP, getattr(socket, n), value) for n, value in wanted.items() if hasattr(socket, n)
    ]
    return [(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1), *known]


def private_folder() -> Path:
    return Path(settings.MIMO_ENGINE_DIR or PRIVATE_FOLDER).expanduser().resolve()


def private_run_folder() -> Path:
    """Sockets live apart from the data, because a socket's path is limited to about 100 bytes."""
    folder = private_folder()
    name = "engine" if folder == PRIVATE_FOLDER else hashlib.sha256(bytes(folder)).hexdigest()[:12]
    return Path("/run/mimo-console") / name


def private_address() -> Address:
    return Address(f"unix://{private_run_folder()}/docker.sock", "the console's private engine")


def named_host() -> str:
    return os.environ.get("DOCKER_HOST", "")


def proxy_variables() -> dict[str, str]:
    names = ("http_proxy", "https_proxy", "no_proxy")
    return {name: value for name, value in os.environ.items() if name.lower() in names}


def candidates() -> list[Address]:
    """An engine that a setting names is the only candidate: work must not land on another by accident."""
    if named_host():
        try:
            return [Address(named_host(), "DOCKER_HOST", docker.utils.kwargs_from_env().get("tls"))]
        except docker.errors.TLSParameterError as error:
            raise NoEngine("DOCKER_CERT_PATH does not hold ca.pem, cert.pem and key.pem.") from error
    if settings.MIMO_ENGINE_DIR:
        return [private_address()]
    return [*_current_context(), Address(DEFAULT_SOCKET, "the default socket"), private_address()]


def _current_context() -> list[Address]:
    try:
        context = ContextAPI.get_context(os.environ.get("DOCKER_CONTEXT"))
    except Exception:  # The SDK reports a damaged context file with a bare Exception.
        return []
    if not context or context.Name == "default" or not context.Host:
        return []
    return [Address(context.Host, f"the Docker context {context.Name}", context.TLSConfig)]


def find() -> tuple[Address, str]:
    """The first engine that answers, and its API version."""
    addresses = candidates()
    for address in addresses:
        if version := address.api_version():
            return address, version
    for address in addresses:
        if address.forbidden:
            raise NoEngine(
                f"This user may not use the container engine at {address.url}. "
                "Run `sudo usermod -aG docker $USER`, then log out and in again."
            )
    if named_host().startswith("ssh://"):
        raise NoEngine(
            "DOCKER_HOST is an ssh:// address, which cannot carry terminals. "
            "Forward the engine's socket with `ssh -L`, and set DOCKER_HOST to that socket."
        )
    if named_host():
        raise NoEngine(
            f"No container engine answers at DOCKER_HOST ({named_host()}). "
            "Start that engine, or unset DOCKER_HOST."
        )
    raise NoEngine(NO_ENGINE)
