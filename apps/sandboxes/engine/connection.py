"""The connections to the engines, and putting their errors into the console's terms.

A call goes to the engine that it names, or else to that of the enclosing `using`, or else to this machine's.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial

import docker
import docker.errors
import requests
import urllib3.exceptions
from django.conf import settings

from apps.jobs.station import here
from apps.sandboxes.engine import discovery, remote
from apps.sandboxes.engine.discovery import NO_ENGINE, Address
from apps.sandboxes.errors import Missing, NoEngine, NotRunning, SandboxError, UnknownEngine
from apps.sandboxes.models import DEFAULT_ENGINE

PLATFORM = "linux/amd64"
CALL_SECONDS = 1800  # Committing or saving a large image is one silent call.
FRESH_SECONDS = 2
REMOTE_SECONDS = 10  # A machine that vanishes closes no socket, so its engine is probed this often.

_chosen: ContextVar[str] = ContextVar("engine", default="")


@dataclass(frozen=True)
class _Link:
    address: Address
    client: docker.APIClient


class _Connection:
    """The engine that was found, kept until it fails. Threads that race here only search twice."""

    def __init__(
        self, find: Callable[[], tuple[Address, str]], lost: str, patience: float = math.inf
    ) -> None:
        self.find, self.lost, self.patience = find, lost, patience
        self.link: _Link | None = None
        self.problem = ""
        self.trusted_until = -math.inf

    def open(self) -> _Link:
        if (link := self.link) and time.monotonic() < self.trusted_until + self.patience:
            return link
        if self.problem and time.monotonic() < self.trusted_until:
            raise NoEngine(self.problem)
        return self.search()

    def search(self) -> _Link:
        started = time.monotonic()
        try:
            address, version = self.find()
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


_connections: dict[tuple[str, ...], _Connection] = {}


def current() -> str:
    """Empty in a team's web processes and commands, which have no engine of their own."""
    return (_chosen.get() or here.engine) if settings.MIMO_TEAM else DEFAULT_ENGINE


def chosen() -> str:
    return _chosen.get()


@contextmanager
def using(name: str) -> Iterator[None]:
    token = _chosen.set(name)
    try:
        yield
    finally:
        _chosen.reset(token)


def _connection(name: str) -> _Connection:
    name = name or current()
    if settings.MIMO_TEAM and name != here.engine:
        far = _Connection(partial(remote.find, name), remote.SILENT.format(name=name), REMOTE_SECONDS)
        return _connections.setdefault((name,), far)
    key = (discovery.named_host(), settings.MIMO_ENGINE_DIR)
    return _connections.setdefault(key, _Connection(discovery.find, NO_ENGINE))


def address(name: str = "") -> Address:
    return _connection(name).open().address


def problem(*, fresh: bool = False) -> str:
    """What is missing and how to mend it; empty when a sandbox can start. Quick enough for any page."""
    return problem_of(current(), fresh=fresh) if current() else remote.team_problem()


def problem_of(name: str, *, fresh: bool = False) -> str:
    """Why this process cannot reach that engine, or with no name this machine's."""
    connection = _connection(name)
    if not fresh and time.monotonic() < connection.trusted_until:
        return connection.problem
    try:
        connection.search()
    except (NoEngine, UnknownEngine) as error:
        return str(error)
    return ""


@contextmanager
def engine(name: str = "") -> Iterator[docker.APIClient]:
    connection = _connection(name)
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
        raise NoEngine(connection.lost) from error
