"""One shell's connection. It is always read, whether no tab or several are watching."""

import asyncio
import logging
from contextlib import suppress
from typing import cast

from apps.episodes.loop import off_loop
from apps.episodes.terminals import chunks, marks, recording
from apps.episodes.terminals.recording import Frame, Recording
from apps.episodes.terminals.screen import Screen
from apps.episodes.terminals.tabs import Connection
from apps.episodes.terminals.viewer import Viewer
from apps.sandboxes.box import MIB
from apps.sandboxes.errors import SandboxError

logger = logging.getLogger(__name__)

STORE_SECONDS = 1
INPUT_LIMIT = 8 * MIB  # typed or pasted, and not yet read by the sandbox
UNSTORED_LIMIT = 4 * MIB
NEW_SHELL = (
    b"\x1b[?1047l\x1b[?1l\x1b[?25h\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1004l\x1b[?2004l\x1b[0m"
    b"\r\n[This is a new shell. The files are as they were.]\r\n"
)


class Session(asyncio.Protocol):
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
        self.usable = False
        self.ended = False
        if connection.recent_output:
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
        self.redraw()  # whatever was printed before this connection is gone, the prompt included
        resizer = asyncio.create_task(self._keep_size())
        try:
            while not self.ended:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._store_now.wait(), STORE_SECONDS)
                self._store_now.clear()
                await self._store()
            await self._store()
        finally:
            resizer.cancel()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        for viewer in self._viewers:
            viewer.show(data)
        self._screen.feed(data)
        self._recording.add(recording.OUTPUT, data)
        if self._recording.is_large:
            self._store_now.set()

    def connection_lost(self, error: Exception | None) -> None:
        self.end()

    def end(self) -> None:
        self.ended = True
        self.allow(False)
        self._store_now.set()
        self._transport.abort()

    def allow(self, usable: bool) -> None:
        """While the solver may not work, no tab sees the screen and no key reaches the shell."""
        self.usable = usable and not self.ended
        if not self.usable:
            for viewer in self._viewers:
                viewer.close()
            self._viewers.clear()

    def join(self, *, redraw: bool = True) -> Viewer:
        """A watcher joins without a redraw, which would make the solver's screen flicker."""
        viewer = Viewer(lambda: (self._screen.replay(), *self._size))
        self._viewers.add(viewer)
        if redraw and self._screen.is_alternate:
            self.redraw()
        return viewer

    def leave(self, viewer: Viewer) -> None:
        self._viewers.discard(viewer)

    def type(self, viewer: Viewer, data: bytes) -> None:
        if viewer not in self._viewers:
            return
        if self._transport.get_write_buffer_size() + len(data) > INPUT_LIMIT:
            text = f"Some input was dropped: the sandbox has yet to read {INPUT_LIMIT // MIB} MB of it."
            viewer.tell({"type": "notice", "text": text})
            return
        self._transport.write(data)
        self._recording.add(recording.INPUT, data)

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

    async def _store(self) -> None:
        frames, self._unstored = self._unstored + self._recording.take(), []
        if not frames:
            return
        columns, rows = self._size
        try:
            await off_loop(
                chunks.store,
                self.terminal,
                frames,
                columns=columns,
                rows=rows,
                modes=dict(self._screen.modes),
            )
        except Exception:
            logger.exception("Part of the recording of episode %s was not stored", self.terminal.episode_id)
            if sum(len(frame.data) for frame in frames) < UNSTORED_LIMIT:
                self._unstored = frames
