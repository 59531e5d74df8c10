"""The raw connections that the engine hands over for an exec or an attach."""

import io
import socket
from collections.abc import Iterable
from typing import IO, Any


class Hijacked:
    def __init__(self, handle: Any) -> None:
        self._response = handle._response
        self.socket: socket.socket = getattr(handle, "_sock", handle)
        # Output that arrived together with the headers is in this buffer, and not in the socket.
        self.reader: io.BufferedReader = self._response.raw._fp.fp

    def close(self) -> None:
        self._response.close()
        self.socket.close()


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


def as_file(chunks: Iterable[bytes]) -> IO[bytes]:
    return io.BufferedReader(_Chunks(chunks))
