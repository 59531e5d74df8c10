"""The connection to the engine, and putting its errors into the console's terms."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import docker
import docker.errors
import requests
import urllib3.exceptions
from django.conf import settings

from apps.sandboxes.engine import discovery
from apps.sandboxes.engine.discovery import NO_ENGINE, Address
from apps.sandboxes.errors import Missing, NoEngine, NotRunning, SandboxError

PLATFORM = "linux/amd64"
CALL_SECONDS = 1800  # Committing or saving a large image is one silent call.
FRESH_SECONDS = 2


@dataclass(frozen=True)
class _Link:
    address: Address
    client: docker.APIClient


class _Connection:
    """The engine that was found, kept until it fails. Threads that race here only search twice."""

    def __init__(self) -> None:
        self.link: _Link | None = None
        self.problem = ""
        self.trusted_until = -math.inf

    def open(self) -> _Link:
        if link := self.link:
            return link
        if self.problem and time.monotonic() < self.trusted_until:
            raise NoEngine(self.problem)
        return self.search()

    def search(self) -> _Link:
        started = time.monotonic()
        try:
            address, version = discovery.find()
        except NoEngine as error:
            # An absent engine refuses at once. One that hangs must not make every page wait for it.
            now = time.monotonic()
            self.link, self.problem, self.trusted_until = None, str(error), now + 3 * (now - started)
            raise
        link = self.link
        if not link or (link.address.url, link.client.api_version) != (address.url, version):
            link = _Link(address, address.connect(CALL_SECONDS, version))
        self.link, self.problem, self.trusted_until = link, "", time.monotonic() + FRESH_SECONDS
        return link

    def drop(self) -> None:
        self.link, self.trusted_until = None, -math.inf


_connections: dict[tuple[str, str], _Connection] = {}


def _connection() -> _Connection:
    return _connections.setdefault((discovery.named_host(), settings.MIMO_ENGINE_DIR), _Connection())


def address() -> Address:
    return _connection().open().address


def problem(*, fresh: bool = False) -> str:
    """What is missing and how to mend it; empty when an engine answers. Quick enough for any page."""
    connection = _connection()
    if not fresh and time.monotonic() < connection.trusted_until:
        return connection.problem
    try:
        connection.search()
    except NoEngine as error:
        return str(error)
    return ""


@contextmanager
def engine() -> Iterator[docker.APIClient]:
    connection = _connection()
    client = connection.open().client
    try:
        yield client
    except docker.errors.NotFound as error:
        raise Missing(str(error.explanation)) from error
    except docker.errors.APIError as error:
        reason = str(error.explanation)
        if any(
            words in reason for words in ("is not running", "is paused", "stopped container", "stopped state")
        ):
            raise NotRunning("The sandbox is not running.") from error
        raise SandboxError(f"The container engine refused: {reason}") from error
    except (
        docker.errors.DockerException,
        requests.RequestException,
        urllib3.exceptions.HTTPError,  # A stream that is cut short raises this unwrapped.
        ConnectionError,
    ) as error:
        connection.drop()
        raise NoEngine(NO_ENGINE) from error
