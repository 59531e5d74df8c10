"""This server's sessions: one for each terminal whose lease it holds."""

import asyncio
import logging
from contextlib import suppress

from apps.episodes import notices
from apps.episodes.loop import off_loop
from apps.episodes.terminals import tabs
from apps.episodes.terminals.session import Session
from apps.sandboxes.errors import SandboxError

logger = logging.getLogger(__name__)

ROUND_SECONDS = 2
RETRY_SECONDS = 0.25
JOIN_SECONDS = 10


class Recorder:
    def __init__(self) -> None:
        self._held: dict[int, bool] = {}  # a terminal's id, and whether its solver may use it
        self._sessions: dict[int, Session] = {}
        self._tasks: dict[int, asyncio.Task[None]] = {}
        self._wake = asyncio.Event()
        self._stopping = False

    def wake(self) -> None:
        self._wake.set()

    async def run(self, name: str) -> None:
        with notices.listening(None, self.wake):
            await self._make_rounds(name)

    async def _make_rounds(self, name: str) -> None:
        while not self._stopping:
            self._wake.clear()
            try:
                self._follow(await off_loop(tabs.lease, name))
            except Exception:
                logger.exception("The terminals' leases could not be renewed")
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wake.wait(), ROUND_SECONDS)

    async def stop(self) -> None:
        """Store the end of every recording. The main shells go on without the server."""
        self._stopping = True
        self._follow({})
        if self._tasks:
            await asyncio.wait(self._tasks.values(), timeout=10)

    async def session(self, terminal_id: int) -> Session | None:
        """Wait briefly for a terminal that is only just being connected."""
        self.wake()
        with suppress(TimeoutError):
            async with asyncio.timeout(JOIN_SECONDS):
                while not ((session := self._sessions.get(terminal_id)) and session.usable):
                    await asyncio.sleep(0.01)
                return session
        return None

    def _follow(self, held: dict[int, bool]) -> None:
        self._held = {} if self._stopping else held
        for terminal_id, session in self._sessions.items():
            if terminal_id in self._held:
                session.allow(self._held[terminal_id])
            else:
                session.end()
        for terminal_id, usable in self._held.items():
            if usable and terminal_id not in self._tasks:
                self._tasks[terminal_id] = asyncio.create_task(self._record(terminal_id))

    async def _record(self, terminal_id: int) -> None:
        try:
            session = await Session.open(await off_loop(tabs.connect, terminal_id))
            self._sessions[terminal_id] = session
            self._follow(self._held)
            await session.record()
            if terminal_id in self._held:
                await off_loop(tabs.shell_ended, session.terminal)
        except SandboxError as error:
            logger.info("Terminal %s is not connected: %s", terminal_id, error)
        except Exception:
            logger.exception("Terminal %s failed", terminal_id)
        finally:
            if ended := self._sessions.pop(terminal_id, None):
                ended.end()
            self._held.pop(terminal_id, None)
            del self._tasks[terminal_id]
            asyncio.get_running_loop().call_later(RETRY_SECONDS, self.wake)


recorder = Recorder()
