import asyncio
from collections.abc import Callable
from typing import Any

from apps.sandboxes.box import MIB

WINDOW = 512 * 1024  # sent and not yet acknowledged; Daphne has no backpressure of its own
BACKLOG = 2 * MIB  # a tab that falls further behind than this skips to the present
FRAME = 128 * 1024

Message = bytes | dict[str, Any]


class Viewer:
    """What is on its way to one browser tab."""

    def __init__(self, present: Callable[[], tuple[bytes, int, int]]) -> None:
        self._present = present  # the screen as it is now, with its columns and rows
        self._controls: list[Message] = []  # these go first, and are not held back by the window
        self._backlog = bytearray()
        self._unacknowledged = 0
        self._wake = asyncio.Event()
        self._closed = False
        self._behind = True
        self.send_now: Callable[[bytes], bool] = lambda data: False  # a quicker way out, which may decline

    def show(self, data: bytes) -> None:
        if self._behind:
            return
        if not (self._backlog or self._controls) and self._unacknowledged < WINDOW and self.send_now(data):
            self._unacknowledged += len(data)
        else:
            self._backlog += data
            if len(self._backlog) > BACKLOG:
                self._backlog.clear()
                self._behind = True
            self._wake.set()

    def tell(self, message: dict[str, Any]) -> None:
        """Of several messages of one type, only the latest matters."""
        if (
            self._controls
            and isinstance(last := self._controls[-1], dict)
            and last["type"] == message["type"]
        ):
            self._controls.pop()
        self._controls.append(message)
        self._wake.set()

    def _catch_up(self) -> None:
        screen, columns, rows = self._present()
        self._behind = False
        pieces = [screen[at : at + FRAME] for at in range(0, len(screen), FRAME)]
        self._controls += [{"type": "replay", "cols": columns, "rows": rows}, *pieces, {"type": "live"}]
        self._unacknowledged += len(screen)

    def acknowledge(self, size: int) -> None:
        self._unacknowledged = max(self._unacknowledged - size, 0)
        self._wake.set()

    def close(self) -> None:
        self._closed = True
        self._wake.set()

    async def next(self) -> Message | None:
        """Wait for the next message. None means that the socket should close."""
        while not self._closed:
            if self._controls:
                return self._controls.pop(0)
            if self._behind and self._unacknowledged < WINDOW:
                self._catch_up()
            elif self._backlog and self._unacknowledged < WINDOW:
                data = bytes(self._backlog[:FRAME])
                del self._backlog[:FRAME]
                self._unacknowledged += len(data)
                return data
            else:
                self._wake.clear()
                await self._wake.wait()
        return None
