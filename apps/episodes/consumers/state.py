import asyncio
import json
from collections.abc import Sequence
from typing import Any

from apps.episodes import notices
from apps.episodes.consumers.owner import REFRESH_SECONDS, OwnerConsumer
from apps.episodes.loop import off_loop, together
from apps.episodes.status import COLUMNS, Status, statuses_of


class EpisodeConsumer(OwnerConsumer):
    episodes = OwnerConsumer.episodes.only(*COLUMNS)

    async def connect(self) -> None:
        if not await off_loop(self.own_episode):
            await self.close()
            return
        await self.accept()
        self.run_beside(self.report())

    async def report(self) -> None:
        changed = asyncio.Event()
        with notices.listening(self.route["episode_id"], changed.set):
            status = await self.look(changed)
            while status:
                await self.send(json.dumps(status))
                routine = together(REFRESH_SECONDS, self.statuses, self)
                notice: asyncio.Future[Any] = asyncio.ensure_future(changed.wait())
                try:
                    await asyncio.wait([routine, notice], return_when=asyncio.FIRST_COMPLETED)
                finally:
                    routine.cancel()
                    notice.cancel()
                status = await self.look(changed) if routine.cancelled() else routine.result()

    async def look(self, changed: asyncio.Event) -> Status | None:
        changed.clear()
        return (await off_loop(self.statuses, [self]))[0]

    @classmethod
    def statuses(cls, sockets: Sequence[OwnerConsumer]) -> list[Status | None]:
        episodes = cls.own_episodes(sockets)
        found = statuses_of(list(filter(None, episodes)))
        return [found[episode.pk] if episode else None for episode in episodes]
