"""This process's sessions: one for each terminal whose lease it holds."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from uuid import uuid4

from django.conf import settings

from apps.episodes import notices
from apps.episodes.loop import off_loop
from apps.episodes.terminals import handover, leases, tabs
from apps.episodes.terminals.leases import Lease, LeaseLost
from apps.episodes.terminals.links import Exchange
from apps.episodes.terminals.relay import Host, RelayedSeat
from apps.episodes.terminals.seat import LocalSeat, Seat
from apps.episodes.terminals.session import Session
from apps.sandboxes.engine.terminals import Attachment
from apps.sandboxes.errors import SandboxError

logger = logging.getLogger(__name__)

ROUND_SECONDS = 2
RETRY_SECONDS = 0.25
JOIN_SECONDS = 12
# A free terminal is left this long for the process that its solver's tab reaches, or for a holder that was
# only cut off from the database, as this process may have been.
GRACE_SECONDS = 1.5


class Recorder:
    def __init__(self) -> None:
        self._name = ""
        self._exchange: Exchange | None = None  # only in a team
        self._held: dict[int, Lease] = {}
        self._sessions: dict[int, Session] = {}
        self._tasks: dict[int, asyncio.Task[None]] = {}
        self._wanted: Counter[int] = Counter()  # solvers' tabs that wait here
        self._free_since: dict[int, float] = {}
        self._offering: dict[int, asyncio.Task[None]] = {}
        self._inherited: dict[int, Attachment] = {}
        self._wake = asyncio.Event()
        self._stopping = False

    def wake(self) -> None:
        self._wake.set()

    async def run(self, name: str) -> None:
        """A team's processes cannot rely on `name`: two containers may have the same host name and port."""
        self._name = uuid4().hex if settings.REDIS_URL else name
        with notices.listening(None, self.wake):
            async with asyncio.TaskGroup() as tasks:
                if settings.REDIS_URL:
                    self._exchange = Exchange(settings.REDIS_URL, self._name, Host(self._session).welcome)
                    tasks.create_task(self._exchange.run())
                await self._make_rounds()

    async def stop(self) -> None:
        """Store the end of every recording. The main shells go on without the server."""
        self._stopping = True
        self._follow({})
        if self._tasks:
            await asyncio.wait(self._tasks.values(), timeout=10)
        try:
            await asyncio.wait_for(off_loop(leases.leave_all, self._name), 5)
        except Exception as error:
            logger.warning("The terminals' leases are left to lapse: %r", error)

    async def seat(self, terminal_id: int, *, read_only: bool) -> Seat | None:
        """Here if this process holds the terminal or can be handed it, and otherwise by relay."""
        deadline = time.monotonic() + JOIN_SECONDS
        may_offer = not read_only
        self._wanted[terminal_id] += not read_only
        try:
            while time.monotonic() < deadline and not self._stopping:
                holder = await off_loop(leases.holder, terminal_id) if self._exchange else ""
                if not (self._exchange and holder) or holder == self._name:
                    if session := await self._session(terminal_id, RETRY_SECONDS):
                        return LocalSeat(session, read_only=read_only)
                elif may_offer:
                    may_offer = False
                    if terminal_id not in self._offering:
                        self._offering[terminal_id] = asyncio.create_task(self._offer(terminal_id))
                    await asyncio.wait([self._offering[terminal_id]], timeout=JOIN_SECONDS / 2)
                elif seat := await RelayedSeat.take(self._exchange, holder, terminal_id, read_only=read_only):
                    return seat
            return None
        finally:
            self._wanted -= Counter({terminal_id: int(not read_only)})

    async def _session(self, terminal_id: int, seconds: float) -> Session | None:
        """Wait briefly for a terminal that is only just being connected."""
        deadline = time.monotonic() + seconds
        connecting = terminal_id in self._tasks and terminal_id not in self._sessions
        if not (connecting or ((session := self._sessions.get(terminal_id)) and session.usable)):
            self.wake()
        while not ((session := self._sessions.get(terminal_id)) and session.usable):
            if time.monotonic() > deadline:
                return None
            await asyncio.sleep(0.005)
        return session

    async def _offer(self, terminal_id: int) -> None:
        try:
            if attachment := await off_loop(handover.offer, terminal_id, self._name, self._inherited):
                self.wake()
                await self._session(terminal_id, JOIN_SECONDS)
                if self._inherited.pop(terminal_id, None):
                    attachment.socket.close()
        except Exception:
            logger.exception("Terminal %s could not be taken over", terminal_id)
        finally:
            del self._offering[terminal_id]

    async def _make_rounds(self) -> None:
        while not self._stopping:
            self._wake.clear()
            try:
                self._follow(await off_loop(leases.renew, self._name, list(self._tasks), self._choose))
            except Exception:
                logger.exception("The terminals' leases could not be renewed")
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wake.wait(), ROUND_SECONDS)

    def _choose(self, free: dict[int, bool]) -> Collection[int]:
        now = time.monotonic()
        self._free_since = {terminal_id: self._free_since.get(terminal_id, now) for terminal_id in free}
        grace = GRACE_SECONDS if self._exchange else 0
        return [
            terminal_id
            for terminal_id, left in free.items()
            if not (self._stopping or terminal_id in self._inherited)
            and (left or self._wanted[terminal_id] or now - self._free_since[terminal_id] >= grace)
        ]

    def _follow(self, held: dict[int, Lease]) -> None:
        self._held = {} if self._stopping else held
        for terminal_id in self._sessions:
            self._update(terminal_id)
        for terminal_id, lease in self._held.items():
            if (lease.usable or terminal_id in self._inherited) and terminal_id not in self._tasks:
                self._tasks[terminal_id] = asyncio.create_task(self._record(terminal_id))

    def _update(self, terminal_id: int) -> None:
        session = self._sessions[terminal_id]
        if (lease := self._held.get(terminal_id)) is None:
            session.end()
            return
        session.allow(lease.usable)
        if self._exchange:
            session.renew(lease.until, lease.offer)

    async def _record(self, terminal_id: int) -> None:
        try:
            inherited = self._inherited.pop(terminal_id, None)
            session = await Session.open(await off_loop(tabs.connect, terminal_id, self._name, inherited))
            self._sessions[terminal_id] = session
            self._update(terminal_id)
            await session.record()
            if terminal_id in self._held:
                await off_loop(tabs.shell_ended, session.terminal)
        except (SandboxError, LeaseLost) as error:
            logger.info("Terminal %s is not connected: %r", terminal_id, error)
            if self._exchange:
                with suppress(Exception):
                    await off_loop(leases.give_up, terminal_id, self._name)
        except Exception:
            logger.exception("Terminal %s failed", terminal_id)
        finally:
            if ended := self._sessions.pop(terminal_id, None):
                ended.end()
            self._held.pop(terminal_id, None)
            del self._tasks[terminal_id]
            asyncio.get_running_loop().call_later(RETRY_SECONDS, self.wake)


recorder = Recorder()
