"""A tab at one process, seated at a terminal that another holds.

The holder treats it as any other tab, so the acknowledgements, and with them the backpressure, go end to end.
"""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress

from apps.episodes.terminals.links import Exchange, Link
from apps.episodes.terminals.seat import LocalSeat
from apps.episodes.terminals.session import DROPPED, INPUT_LIMIT, Session
from apps.episodes.terminals.viewer import FRAME

ANSWER_SECONDS = 3
LONGEST_CONTROL = 1000
STALLED = "Waiting for the server that holds this terminal…"


class RelayedSeat:
    def __init__(self, link: Link) -> None:
        self.holder, self._link = link.peer, link
        self._messages: asyncio.Queue[bytes | str | None] = asyncio.Queue()
        link.on_message = self._messages.put_nowait

    @classmethod
    async def take(
        cls, exchange: Exchange, holder: str, terminal_id: int, *, read_only: bool
    ) -> "RelayedSeat | None":
        seat = cls(link := exchange.open(holder))
        link.send(json.dumps({"terminal": terminal_id, "read_only": read_only}))
        with suppress(TimeoutError):
            if await asyncio.wait_for(seat.next(), ANSWER_SECONDS) is not None:
                link.on_stall = lambda: seat._say(STALLED)
                return seat
        link.drop()
        return None

    def receive(self, message: bytes | str) -> None:
        if self._link.waiting > 2 * INPUT_LIMIT:
            self._link.drop()
        elif isinstance(message, str):
            self._link.send(message[:LONGEST_CONTROL])
        elif self._link.waiting + len(message) > INPUT_LIMIT:
            self._say(DROPPED)
        else:
            for at in range(0, len(message), FRAME):
                self._link.send(message[at : at + FRAME])

    async def next(self) -> bytes | str | None:
        return await self._messages.get()

    def leave(self) -> None:
        self._link.on_message, self._link.on_stall = lambda message: None, lambda: None
        self._link.end()

    def _say(self, text: str) -> None:
        self._messages.put_nowait(json.dumps({"type": "notice", "text": text}))


class Host:
    """The holder's end of each link."""

    def __init__(self, find: Callable[[int, float], Awaitable[Session | None]]) -> None:
        self._find = find
        self._tasks: set[asyncio.Task[None]] = set()

    def welcome(self, link: Link) -> None:
        def begin(request: bytes | str | None) -> None:
            task = asyncio.create_task(self._serve(link, json.loads(request or "")))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
            link.on_message = lambda _: task.cancel()  # before it is seated, a tab can only leave

        link.on_message = begin

    async def _serve(self, link: Link, request: dict[str, int]) -> None:
        try:
            if session := await self._find(request["terminal"], ANSWER_SECONDS):
                await self._forward(link, LocalSeat(session, read_only=bool(request["read_only"])))
        finally:
            link.end()

    async def _forward(self, link: Link, seat: LocalSeat) -> None:
        link.on_message = lambda message: seat.leave() if message is None else seat.receive(message)
        link.send("seated")
        try:
            while await link.has_room.wait() and (message := await seat.next()) is not None:
                link.send(message)
        finally:
            seat.leave()
