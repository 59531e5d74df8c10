"""A command in a container that is kept running, and answers each line with a line."""

import time
from collections.abc import Sequence

from apps.sandboxes.engine.connection import engine
from apps.sandboxes.engine.containers import Container
from apps.sandboxes.engine.execution import FRAME, STDOUT
from apps.sandboxes.engine.launches import launch
from apps.sandboxes.errors import SandboxError


class Conversation:
    def __init__(self, container: Container, command: Sequence[str]) -> None:
        with engine(container.engine) as api:
            _, self._stream = launch(api, container.name, list(command), stdin=True)

    def exchange(self, line: bytes, timeout: float, limit: int) -> bytes:
        """Raises ConnectionError once the command has ended, or TimeoutError. After either, close it."""
        deadline = time.monotonic() + timeout
        self._stream.socket.settimeout(timeout)
        self._stream.socket.sendall(line)
        reply = bytearray()
        while not reply.endswith(b"\n"):
            self._stream.socket.settimeout(max(deadline - time.monotonic(), 0.001))
            number, length = FRAME.unpack(self._read(FRAME.size))
            data = self._read(length)
            if number == STDOUT:
                reply += data
            if len(reply) > limit:
                raise SandboxError(f"The reply is longer than {limit // 2**20} MiB.")
        return bytes(reply)

    def close(self) -> None:
        self._stream.close()

    def _read(self, size: int) -> bytes:
        data = self._stream.reader.read(size)
        if len(data) < size:
            raise ConnectionError
        return data
