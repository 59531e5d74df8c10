import asyncio
import json
from contextlib import suppress
from typing import Any

from apps.episodes import notices
from apps.episodes.consumers.owner import REFRESH_SECONDS, OwnerConsumer
from apps.episodes.loop import off_loop, routine_look
from apps.episodes.status import status_of


class EpisodeConsumer(OwnerConsumer):
    async def connect(self) -> None:
        if not await off_loop(self.own_episode):
            await self.close()
            return
        await self.accept()
        self.run_beside(self.report())

    async def report(self) -> None:
        changed = asyncio.Event()
        with notices.listening(self.route["episode_id"], changed.set):
            changed.set()
            while True:
                look = off_loop if changed.is_set() else routine_look
                changed.clear()
                if not (status := await look(self.status)):
                    return
                await self.send(json.dumps(status))
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), REFRESH_SECONDS)

    def status(self) -> dict[str, Any] | None:
        episode = self.own_episode()
        return status_of(episode) if episode else None
