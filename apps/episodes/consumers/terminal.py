import asyncio

from apps.episodes import lifecycle
from apps.episodes.consumers.owner import REFRESH_SECONDS, OwnerConsumer
from apps.episodes.loop import off_loop, routine_look, routine_write
from apps.episodes.models import State, Terminal
from apps.episodes.terminals.recorder import recorder
from apps.episodes.terminals.seat import LocalSeat, Seat
from apps.jobs.outages import if_there_is_room


class TerminalConsumer(OwnerConsumer):
    seat: Seat | None = None
    typed = False
    read_only = False

    async def connect(self) -> None:
        terminal = await off_loop(self.own_terminal)
        self.seat = await recorder.seat(terminal.pk, read_only=self.read_only) if terminal else None
        if self.seat is None:
            await self.close()
            return
        if shortcut := self.scope.get("shortcut"):
            shortcut.listen(self.hear)
            if isinstance(self.seat, LocalSeat):
                self.seat.viewer.send_now = shortcut.send
        await self.accept()
        self.run_beside(self.pump(self.seat))
        self.run_beside(self.keep_checking())

    async def disconnect(self, code: int) -> None:
        if self.seat:
            self.seat.leave()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        self.hear(bytes_data or text_data or "")

    def hear(self, message: bytes | str) -> None:
        if self.seat and message:
            self.seat.receive(message)
            # What begins with Escape may be the terminal answering a program, with nobody there.
            if isinstance(message, bytes) and not (self.read_only or message.startswith(b"\x1b")):
                self.typed = True

    async def pump(self, seat: Seat) -> None:
        while (message := await seat.next()) is not None:
            if isinstance(message, bytes):
                await self.send(bytes_data=message)
            else:
                await self.send(message)

    async def keep_checking(self) -> None:
        while True:
            await asyncio.sleep(REFRESH_SECONDS)
            if not (terminal := await routine_look(self.own_terminal)):
                return
            if self.typed:
                self.typed = False
                with if_there_is_room():
                    await routine_write(lifecycle.mark_present, terminal.episode)

    def own_terminal(self) -> Terminal | None:
        episode = self.own_episode()
        if episode is None or episode.state != State.ACTIVE:
            return None
        terminals = episode.terminals.filter(number=self.route["number"], closed_at=None)
        if self.seat and self.seat.holder:
            terminals = terminals.filter(recorder=self.seat.holder)
        return terminals.first()
