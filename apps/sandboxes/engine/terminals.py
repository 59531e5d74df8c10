"""Connections to the pseudo-terminals in a container."""

import socket
import ssl
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass

from apps.sandboxes.engine import tunnel
from apps.sandboxes.engine.connection import engine
from apps.sandboxes.engine.containers import Container
from apps.sandboxes.engine.launches import launch
from apps.sandboxes.engine.wire import Hijacked
from apps.sandboxes.errors import SandboxError

# Detaching cannot be switched off, and the default keys swallow Ctrl-P. Nobody types these.
DETACH_KEYS = "ctrl-@,ctrl-],ctrl-^,ctrl-_,ctrl-@,ctrl-],ctrl-^,ctrl-_"


@dataclass(frozen=True)
class Attachment:
    socket: socket.socket
    early: bytes  # output that came with the engine's answer
    container: Container
    exec_id: str = ""

    def resize(self, columns: int, rows: int) -> None:
        with engine(self.container.engine) as api:
            if self.exec_id:
                api.exec_resize(self.exec_id, rows, columns)
            else:
                api.resize(self.container.name, rows, columns)


def attach(container: Container) -> Attachment:
    """Join the container's main process, which can be joined again after this connection is lost."""
    options = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1, "detachKeys": DETACH_KEYS}
    with engine(container.engine) as api:
        return Attachment(*_take(Hijacked(api.attach_socket(container.name, options))), container)


def spawn(container: Container, command: Sequence[str], env: Mapping[str, str]) -> Attachment:
    """Start a program on a terminal of its own. It cannot be joined a second time."""
    with engine(container.engine) as api:
        options = {"stdin": True, "tty": True, "environment": dict(env), "detach_keys": DETACH_KEYS}
        exec_id, stream = launch(api, container.name, list(command), **options)
        return Attachment(*_take(stream), container, exec_id)


def _take(stream: Hijacked) -> tuple[socket.socket, bytes]:
    if not isinstance(stream.socket, socket.socket):
        stream.close()
        raise SandboxError(
            "Terminals need an engine at a Unix socket, or at a TCP address with or without TLS."
        )
    stream.socket.setblocking(False)
    early = b""
    with suppress(*tunnel.NOT_YET):
        early = stream.reader.read1() or b""
    if isinstance(stream.socket, ssl.SSLSocket):
        return tunnel.unwrapped(stream), early
    with closing(stream):
        return stream.socket.dup(), early
