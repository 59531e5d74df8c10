"""Connections to the pseudo-terminals in a container."""

import socket
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field

from apps.sandboxes.engine.connection import current, engine
from apps.sandboxes.engine.launches import launch
from apps.sandboxes.engine.wire import Hijacked
from apps.sandboxes.errors import SandboxError

# Detaching cannot be switched off, and the default keys swallow Ctrl-P. Nobody types these.
DETACH_KEYS = "ctrl-@,ctrl-],ctrl-^,ctrl-_,ctrl-@,ctrl-],ctrl-^,ctrl-_"


@dataclass(frozen=True)
class Attachment:
    socket: socket.socket
    early: bytes  # output that came with the engine's answer
    container: str
    exec_id: str = ""
    engine: str = field(default_factory=current)

    def resize(self, columns: int, rows: int) -> None:
        with engine(self.engine) as api:
            if self.exec_id:
                api.exec_resize(self.exec_id, rows, columns)
            else:
                api.resize(self.container, rows, columns)


def attach(container: str) -> Attachment:
    """Join the container's main process, which can be joined again after this connection is lost."""
    options = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1, "detachKeys": DETACH_KEYS}
    with engine() as api:
        return Attachment(*_take(Hijacked(api.attach_socket(container, options))), container)


def spawn(container: str, command: Sequence[str], env: Mapping[str, str]) -> Attachment:
    """Start a program on a terminal of its own. It cannot be joined a second time."""
    with engine() as api:
        options = {"stdin": True, "tty": True, "environment": dict(env), "detach_keys": DETACH_KEYS}
        exec_id, stream = launch(api, container, list(command), **options)
        return Attachment(*_take(stream), container, exec_id)


def _take(stream: Hijacked) -> tuple[socket.socket, bytes]:
    with closing(stream):
        if type(stream.socket) is not socket.socket:
            raise SandboxError("Terminals need a DOCKER_HOST that is a Unix socket or plain TCP.")
        stream.socket.setblocking(False)
        early = b""
        with suppress(BlockingIOError):
            early = stream.reader.read1() or b""
        return stream.socket.dup(), early
