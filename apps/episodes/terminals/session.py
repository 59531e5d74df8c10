"""One shell's connection. It is always read, whether no tab or several are watching."""

import asyncio
import logging
import math
import time
from contextlib import suppress
from typing import ClassVar, cast

from apps.episodes.loop import off_loop, together
from apps.episodes.terminals import chunks, leases, marks, recording
from apps.episodes.terminals.pacing import pace
from apps.episodes.terminals.recording import Frame, Recording
from apps.episodes.terminals.screen import Screen
from apps.episodes.terminals.tabs import Connection
from apps.episodes.terminals.viewer import Viewer
from apps.sandboxes.box import MIB
from apps.sandboxes.errors import SandboxError

logger = logging.getLogger(__name__)

STORE_SECONDS, GATHER_SECONDS = 0.8, 0.2
CHUNKS_PER_SECOND = 16  # of one process. Each is a file, and writing more would slow everybody's echo
INPUT_LIMIT = 8 * MIB  # typed or pasted, and not yet read by the sandbox
DROPPED = f"Some input was dropped: the sandbox has yet to read {INPUT_LIMIT // MIB} MB of it."
ARRIVAL_SECONDS = 0.05  # for output that the engine sent before a successor joined
UNSTORED_LIMIT = 4 * MIB
NEW_SHELL = (
    b"\x1b[?1047l\x1b[?1l\x1b[?25h\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1004l\x1b[?2004l\x1b[0m"
    b"\r\n[This is a new shell. The files are as they were.]\r\n"
)


class Session(asyncio.Protocol):
    at_work: ClassVar[int] = 0

    def __init__(self, connection: Connection) -> None:
        self.terminal = terminal = connection.terminal
        self._attachment = connection.attachment
        self._size = (terminal.columns, terminal.rows)
        self._screen = Screen(terminal.modes)
        self._screen.feed(connection.recent_output)
        self._recording = Recording(terminal.created_at.timestamp(), connection.recorded)
        self._unstored: list[Frame] = []
        self._viewers: set[Viewer] = set()
        self._store_now = asyncio.Event()
        self._resize_now = asyncio.Event()
        self._redraw = False
        self._typists: set[Viewer] = set()
        self._leased_until = math.inf
        self._held_back = bytearray()  # typed while the lease was in doubt
        self._offer: leases.Offer | None = None
        self._printed_at = time.monotonic()
        self._seamless = connection.seamless and bool(connection.recent_output)
        self._connected = self._allowed = self._leaving = False
        self.ended = False
        if connection.recent_output and not connection.seamless:
            mark = (marks.EXITED, "") if connection.new_shell else (marks.CUT,)
            self._recording.add(recording.OUTPUT, marks.written(connection.mark_key, *mark))
        if connection.new_shell and connection.recent_output:
            self.data_received(NEW_SHELL)
        if self._attachment.early:
            self.data_received(self._attachment.early)

    @classmethod
    async def open(cls, connection: Connection) -> "Session":
        session = cls(connection)
        await asyncio.get_running_loop().create_connection(lambda: session, sock=connection.attachment.socket)
        return session

    async def record(self) -> None:
        """Until the shell's connection ends."""
        self._redraw = not self._seamless  # what was printed before is gone, the prompt included
        self._resize_now.set()
        resizer = asyncio.create_task(self._keep_size())
        Session.at_work += 1
        try:
            while not self.ended:
                seconds = max(STORE_SECONDS, Session.at_work / CHUNKS_PER_SECOND)
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._store_now.wait(), seconds)
                self._store_now.clear()
                await self._store()
                if offer := self._offer:
                    await self._consider(offer)
                    self._offer = None
            await self._store()
        finally:
            Session.at_work -= 1
            resizer.cancel()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._connected = True

    def data_received(self, data: bytes) -> None:
        for viewer in self._viewers:
            viewer.show(data)
        self._printed_at = time.monotonic()
        self._screen.feed(data)
        self._recording.add(recording.OUTPUT, data)
        if self._recording.is_large:
            self._store_now.set()
        if self._connected and (rest := pace.rest(self.terminal.pk, len(data))):
            self._transport.pause_reading()
            asyncio.get_running_loop().call_later(rest, self._read_again)

    def _read_again(self) -> None:
        if not (self._leaving or self.ended):
            self._transport.resume_reading()

    def connection_lost(self, error: Exception | None) -> None:
        self.end()

    def end(self) -> None:
        self.ended = True
        self.allow(False)
        self._store_now.set()
        self._transport.abort()

    @property
    def usable(self) -> bool:
        return self._allowed and not self._leaving

    def allow(self, usable: bool) -> None:
        """While the solver may not work, no tab sees the screen and no key reaches the shell."""
        self._allowed = usable and not self.ended
        if not self._allowed:
            self._held_back.clear()
            for viewer in list(self._viewers):
                self.leave(viewer)

    def renew(self, until: float, offer: leases.Offer | None) -> None:
        self._leased_until = until
        if self._held_back and time.monotonic() < until:
            self._write(bytes(self._held_back))
            self._held_back.clear()
        if offer:
            self._offer = offer
            self._store_now.set()

    def join(self, *, watching: bool = False) -> Viewer:
        """A watcher joins without a redraw, which would make the solver's screen flicker."""
        viewer = Viewer(lambda: (self._screen.replay(), *self._size))
        self._viewers.add(viewer)
        if not watching:
            self._typists.add(viewer)
            if self._screen.is_alternate:
                self.redraw()
        return viewer

    def leave(self, viewer: Viewer) -> None:
        viewer.close()
        self._viewers.discard(viewer)
        self._typists.discard(viewer)

    def type(self, viewer: Viewer, data: bytes) -> None:
        if viewer not in self._typists:
            return
        if self._unread + len(data) > INPUT_LIMIT:
            viewer.tell({"type": "notice", "text": DROPPED})
        elif self._held_back or time.monotonic() > self._leased_until:
            self._held_back += data  # if the lease is lost, this would run without being recorded
        else:
            self._write(data)

    @property
    def _unread(self) -> int:
        return self._transport.get_write_buffer_size() + len(self._held_back)

    def _write(self, data: bytes) -> None:
        self._transport.write(data)
        self._recording.add(recording.INPUT, data)
        pace.note_key(self.terminal.pk)

    def resize(self, viewer: Viewer, columns: int, rows: int) -> None:
        if viewer in self._viewers and (columns, rows) != self._size:
            self._size = (columns, rows)
            self._recording.add(recording.RESIZE, f"{columns}x{rows}".encode())
            self._resize_now.set()
            for other in self._viewers - {viewer}:
                other.tell({"type": "size", "cols": columns, "rows": rows})

    def redraw(self) -> None:
        """Programs draw their whole screen again when its size changes."""
        self._redraw = True
        self._resize_now.set()

    async def _keep_size(self) -> None:
        while await self._resize_now.wait():
            self._resize_now.clear()
            with suppress(SandboxError):
                if self._redraw:
                    self._redraw = False
                    await off_loop(self._attachment.resize, self._size[0], self._size[1] + 1)
                    await asyncio.sleep(0.05)
                await off_loop(self._attachment.resize, *self._size)

    async def _consider(self, offer: leases.Offer) -> None:
        """Hand the terminal over if that loses nothing and unseats no solver: see `handover`."""
        await asyncio.sleep(ARRIVAL_SECONDS)
        quiet = self._printed_at < offer.joined_after
        self._leaving = quiet and self.usable and not (self._typists or self._unread)
        try:
            if self._leaving:
                self._transport.pause_reading()
                await self._store()
            accept = self._leaving and not self._unstored
            if await off_loop(leases.answer, self.terminal, offer, accept=accept):
                self.end()
        except Exception:
            logger.exception("Terminal %s could not be handed over", self.terminal.pk)
        finally:
            self._leaving = False
            self._read_again()

    async def _store(self) -> None:
        # After a failure it goes alone, so that whatever is wrong holds up no other recording.
        alone = self._recording.is_large or self.ended or self._leaving or bool(self._unstored)
        frames, self._unstored = self._unstored + self._recording.take(), []
        if not frames:
            return
        columns, rows = self._size
        state = {"columns": columns, "rows": rows, "modes": dict(self._screen.modes)}
        piece = chunks.Piece(self.terminal, frames, state)
        try:
            if alone:
                [is_held] = await off_loop(chunks.store, [piece])
            else:
                is_held = await together(GATHER_SECONDS, chunks.store, piece)
        except Exception:
            logger.exception("Part of the recording of episode %s was not stored", self.terminal.episode_id)
            if sum(len(frame.data) for frame in frames) < UNSTORED_LIMIT:
                self._unstored = frames
        else:
            if not is_held:
                self.end()
