"""A terminal's traffic as frames, held in memory until it is stored.

A frame is its time in seconds since the terminal was made (8 bytes), its kind (`o` output, `i` input,
`r` resize), the length of its data (4 bytes), and the data. A chunk is frames, gzipped.
"""

import heapq
import math
import struct
import time
from collections import deque
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from apps.sandboxes.box import MIB

HEADER = struct.Struct("<dcI")
OUTPUT, INPUT, RESIZE = b"o", b"i", b"r"

FULL_BUDGET = 64 * MIB  # of one terminal, recorded whole
THIN_LIMIT = 64 * 1024  # after that, the last so many bytes of each second
THIN_BUDGET = 16 * MIB  # and after that much more, only just after a key
ATTENTION_SECONDS = 10
TOTAL_LIMIT = 256 * MIB  # with input, which a tab also sends by itself, in answer to a program
BUFFER_LIMIT = 16 * MIB  # if storage falls this far behind, older output gives way
STORE_EARLY = 2 * MIB
ENDED = f"\x1b[0m\r\n[The recording ends here, at its limit of {TOTAL_LIMIT // MIB} MB]\r\n".encode()


class Frame(NamedTuple):
    time: float
    kind: bytes
    data: bytes


class Latest:
    """The newest frames of output that fit in a size, after a line that says how much did not."""

    def __init__(self) -> None:
        self._frames: deque[Frame] = deque()
        self._skipped = 0
        self.size = 0

    def add(self, frame: Frame, limit: int) -> None:
        self._frames.append(frame)
        self.size += len(frame.data)
        while (excess := self.size - limit) > 0:
            oldest = self._frames.popleft()
            if len(oldest.data) > excess:
                self._frames.appendleft(oldest._replace(data=oldest.data[excess:]))
            self.size -= min(excess, len(oldest.data))
            self._skipped += min(excess, len(oldest.data))

    def frames(self) -> list[Frame]:
        if not self._skipped:
            return list(self._frames)
        note = f"\x1b[0m\r\n[{self._skipped:,} bytes of output are left out]\r\n".encode()
        return [self._frames[0]._replace(data=note), *self._frames]


class Recording:
    def __init__(self, origin: float, stored: int) -> None:
        self._offset = time.time() - origin - time.monotonic()
        self._stored = stored
        self._output = Latest()
        self._others: list[Frame] = []
        self._heeded_until = -math.inf

    def add(self, kind: bytes, data: bytes) -> None:
        if self._stored >= TOTAL_LIMIT:
            return
        frame = Frame(time.monotonic() + self._offset, kind, data)
        if kind == OUTPUT:
            self._output.add(frame, BUFFER_LIMIT if self._stored < FULL_BUDGET else THIN_LIMIT)
        else:
            self._others.append(frame)
            self._heeded_until = time.monotonic() + ATTENTION_SECONDS

    @property
    def is_large(self) -> bool:
        return self._output.size > STORE_EARLY

    def take(self) -> list[Frame]:
        if (
            self._stored >= FULL_BUDGET + THIN_BUDGET
            and not self._others
            and time.monotonic() > self._heeded_until
        ):
            return []
        frames = list(heapq.merge(self._others, self._output.frames(), key=lambda frame: frame.time))
        self._stored += sum(HEADER.size + len(frame.data) for frame in frames)
        if frames and self._stored >= TOTAL_LIMIT:
            frames.append(Frame(frames[-1].time, OUTPUT, ENDED))
        self._output, self._others = Latest(), []
        return frames


def pack(frames: Iterable[Frame]) -> bytes:
    return b"".join(HEADER.pack(frame.time, frame.kind, len(frame.data)) + frame.data for frame in frames)


def unpack(file: IO[bytes]) -> Iterator[Frame]:
    while header := file.read(HEADER.size):
        at, kind, length = HEADER.unpack(header)
        yield Frame(at, kind, file.read(length))
