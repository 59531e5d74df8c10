"""Telling this server's sockets and recorder that an episode has changed.

A notice carries nothing but the fact. Each listener reads the episode again, and also does so every few
seconds, so a notice that is dropped, or that was due from another process, costs only a short delay.
"""

import asyncio
from typing import Any
from uuid import UUID

from channels.layers import get_channel_layer

from apps.episodes.terminals.recorder import recorder
from apps.episodes.transitions import changed


def group(episode_id: UUID) -> str:
    return f"episode-{episode_id.hex}"


def relay_to(loop: asyncio.AbstractEventLoop) -> None:
    async def deliver(episode_id: UUID) -> None:
        recorder.wake()
        await get_channel_layer().group_send(group(episode_id), {"type": "episode.changed"})

    def relay(episode_id: UUID, **signal: Any) -> None:
        asyncio.run_coroutine_threadsafe(deliver(episode_id), loop)

    changed.connect(relay, weak=False)
