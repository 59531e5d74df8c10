"""Telling every web process's sockets and recorder that an episode has changed.

A notice carries nothing but the fact. Each listener reads the episode again, and also does so every few
seconds, so a notice that is dropped costs only a short delay. No request waits for Redis: one thread
sends, one task for each process receives, and the sockets listen to that task.
"""

import asyncio
import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any
from uuid import UUID, uuid4

from channels.layers import get_channel_layer
from django.conf import settings

logger = logging.getLogger(__name__)

GROUP = "episodes"
ANSWER_SECONDS = 3
QUIET_SECONDS = 5  # then a process sends itself a message, to learn whether it can still hear
RETRY_SECONDS = 1

_origin = uuid4().hex
_listeners: dict[UUID | None, set[Callable[[], None]]] = {}
_loop: asyncio.AbstractEventLoop | None = None
_receiver: asyncio.Task[None] | None = None


@contextmanager
def listening(episode_id: UUID | None, listener: Callable[[], None]) -> Iterator[None]:
    """On the event loop. None stands for every episode."""
    listeners = _listeners.setdefault(episode_id, set())
    listeners.add(listener)
    try:
        yield
    finally:
        listeners.discard(listener)
        if not listeners:
            del _listeners[episode_id]


def relay_to(loop: asyncio.AbstractEventLoop) -> None:
    """A web process calls this once. Any other process only sends."""
    global _loop, _receiver
    _loop = loop
    if settings.REDIS_URL:
        _receiver = loop.create_task(_keep_receiving())


def spread(episode_id: UUID, *, progress: bool = False, **signal: Any) -> None:
    """A job's `progress` concerns only that episode's own listeners."""
    if _loop and not _loop.is_closed():
        _loop.call_soon_threadsafe(_deliver, *([episode_id] if progress else [None, episode_id]))
    if settings.REDIS_URL:
        _outbox.add(episode_id)


def _deliver(*episode_ids: UUID | None) -> None:
    for episode_id in episode_ids:
        for listener in _listeners.get(episode_id, ()):
            listener()


async def _keep_receiving() -> None:
    layer = get_channel_layer()
    while True:
        try:
            await _receive(layer)
        except Exception as error:
            logger.info("No notices can be received from Redis: %r", error)
        with suppress(Exception):
            await asyncio.wait_for(layer.flush(), ANSWER_SECONDS)
        await asyncio.sleep(RETRY_SECONDS)


async def _receive(layer: Any) -> None:
    async with asyncio.timeout(ANSWER_SECONDS):
        channel = await layer.new_channel()
        await layer.group_add(GROUP, channel)
    _deliver(*_listeners)  # any of them may have missed a notice
    while True:
        # Not cancelled for being slow, since that would end the channel.
        coming = asyncio.create_task(layer.receive(channel))
        try:
            await asyncio.wait([coming], timeout=QUIET_SECONDS)
            async with asyncio.timeout(ANSWER_SECONDS):
                if not coming.done():
                    await layer.send(channel, {"origin": _origin})
                message = await asyncio.shield(coming)
        finally:
            coming.cancel()
        if message["origin"] != _origin:
            _deliver(None, *map(UUID, message["episodes"]))


class _Outbox:
    """Notices that gather during a slow send leave together, so an outage builds no queue."""

    def __init__(self) -> None:
        self._waiting: set[UUID] = set()
        self._lock = threading.Lock()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="notices")
        self._runner = asyncio.Runner()
        self._failing = False

    def add(self, episode_id: UUID) -> None:
        with self._lock:
            if not self._waiting:
                with suppress(RuntimeError):  # the process is exiting
                    self._thread.submit(lambda: self._runner.run(self._send()))
            self._waiting.add(episode_id)
        # A command may be about to exit, and asyncio cannot look up a host once it does.
        if _loop is None and threading.current_thread() is threading.main_thread() and not self._failing:
            with suppress(RuntimeError):
                self._thread.submit(lambda: None).result()

    async def _send(self) -> None:
        with self._lock:
            episodes, self._waiting = [each.hex for each in self._waiting], set()
        message = {"type": "episodes.changed", "origin": _origin, "episodes": episodes}
        try:
            await asyncio.wait_for(get_channel_layer().group_send(GROUP, message), ANSWER_SECONDS)
        except Exception as error:
            if not self._failing:
                logger.warning("Redis does not answer, so pages will show changes late: %r", error)
            self._failing = True
        else:
            self._failing = False


_outbox = _Outbox()
