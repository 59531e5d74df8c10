"""Calls that the event loop leaves to the thread that has the database connection."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


class Errands:
    def __init__(self) -> None:
        self._queue: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()

    async def have(self, call: Callable[[], T]) -> T:
        done: Future[T] = Future()
        self._queue.put((call, done))
        return await asyncio.wrap_future(done)

    def wake(self, *cause: object) -> None:
        self._queue.put((lambda: None, Future()))

    def do_next(self, seconds: float) -> None:
        with suppress(Empty):
            call, done = self._queue.get(timeout=seconds)
            if done.set_running_or_notify_cancel():
                done.set_result(call())
