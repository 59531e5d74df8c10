import asyncio
import json
from contextlib import suppress
from typing import Any

from apps.episodes import notices
from apps.episodes.consumers.owner import REFRESH_SECONDS, OwnerConsumer
from apps.episodes.loop import off_loop
from apps.episodes.status import status_of


class EpisodeConsumer(OwnerConsumer):
    async def connect(self) -> None:
        if not await off_loop(self.own_episode):
            await self.close()
            return
        self.changed = asyncio.Event()
        self.groups = [notices.group(self.route["episode_id"])]
        await self.channel_layer.group_add(self.groups[0], self.channel_name)
        await self.accept()
        self.run_beside(self.report())

    async def episode_changed(self, message: dict[str, Any]) -> None:
        self.changed.set()

    async def report(self) -> None:
        while status := await off_loop(self.status):
            await self.send(json.dumps(status))
            with suppress(TimeoutError):
                await asyncio.wait_for(self.changed.wait(), REFRESH_SECONDS)
            self.changed.clear()

    def status(self) -> dict[str, Any] | None:
        episode = self.own_episode()
        return status_of(episode) if episode else None
