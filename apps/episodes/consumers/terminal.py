from collections.abc import Sequence
from uuid import UUID

from apps.episodes import lifecycle
from apps.episodes.consumers.owner import REFRESH_SECONDS, OwnerConsumer
from apps.episodes.loop import off_loop, together
from apps.episodes.models import Episode, State, Terminal
from apps.episodes.terminals.recorder import recorder
from apps.episodes.terminals.seat import LocalSeat, Seat
from apps.jobs.outages import if_there_is_room


class TerminalConsumer(OwnerConsumer):
    seat: Seat | None = None
    typed = False
    read_only = False
    episodes = Episode.objects.only("state", "solver", "debugger")

    async def connect(self) -> None:
        [terminal_id] = await off_loop(self.own_terminals, [self])
        self.seat = await recorder.seat(terminal_id, read_only=self.read_only) if terminal_id else None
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
        while await together(REFRESH_SECONDS, self.own_terminals, self):
            if self.typed:
                self.typed = False
                with if_there_is_room():
                    await together(0, _mark_present, self.route["episode_id"])

    @classmethod
    def own_terminals(cls, sockets: Sequence["TerminalConsumer"]) -> list[int | None]:
        """The id of each socket's terminal, if the socket may have it."""
        episodes = cls.own_episodes(sockets)
        active = [episode.pk for episode in episodes if episode and episode.state == State.ACTIVE]
        rows = Terminal.objects.filter(episode__in=active, closed_at=None)
        found = {(row.episode_id, row.number): row for row in rows.only("episode", "number", "recorder")}
        terminals = []
        for socket, episode in zip(sockets, episodes, strict=True):
            row = found.get((episode.pk, socket.route["number"])) if episode else None
            in_place = row and (not socket.seat or socket.seat.holder in ("", row.recorder))
            terminals.append(row.pk if row and in_place else None)
        return terminals


def _mark_present(episode_ids: list[UUID]) -> list[None]:
    """`together` hands each waiting socket its own result, so there must be one for each."""
    lifecycle.mark_all_present(episode_ids)
    return [None] * len(episode_ids)
