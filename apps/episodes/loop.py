"""Crossing between the server's event loop and the threads that may block."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, ParamSpec, TypeVar

from django.db import connection

P = ParamSpec("P")
T = TypeVar("T")
Item = TypeVar("Item")

# On a busy machine keystrokes pile up for as long as one call lasts, so a long one is made in parts.
MOST_TOGETHER, BREATH_SECONDS = 13, 0.06

# Not Channels' one shared thread: a slow engine call there would hold up every socket.
# Each open Systems pane keeps one of these waiting for calls.
_threads = ThreadPoolExecutor(256, thread_name_prefix="sockets")
_gathering: dict[tuple[object, object], list[tuple[Any, asyncio.Future[Any]]]] = {}
_batches: set[asyncio.Task[None]] = set()  # the loop itself holds a task only weakly


async def off_loop(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    def call() -> T:
        try:
            return function(*args, **kwargs)
        finally:
            connection.close()

    return await asyncio.get_running_loop().run_in_executor(_threads, call)


def together(within: float, work: Callable[[list[Item]], Sequence[T]], item: Item) -> asyncio.Future[T]:
    """Within so many seconds, `work` is called for this item and the others that have joined it.

    This is for what every socket does again and again. A query costs little more for a dozen than for one,
    and each keystroke queues for the interpreter's lock with any thread that is busy.
    """
    loop = asyncio.get_running_loop()
    if (key := (loop, work)) not in _gathering:
        _gathering[key] = []
        _batches.add(batch := loop.create_task(_run_batch(within, work, key)))
        batch.add_done_callback(_batches.discard)
    _gathering[key].append((item, answer := loop.create_future()))
    return answer


async def _run_batch(
    wait: float, work: Callable[[list[Any]], Sequence[Any]], key: tuple[object, object]
) -> None:
    await asyncio.sleep(wait)
    waiting = _gathering.pop(key)
    while waiting := [(item, answer) for item, answer in waiting if not answer.done()]:
        await _answer(work, waiting[:MOST_TOGETHER])
        if len(waiting) > MOST_TOGETHER:
            await asyncio.sleep(BREATH_SECONDS)


async def _answer(
    work: Callable[[list[Any]], Sequence[Any]], waiting: list[tuple[Any, asyncio.Future[Any]]]
) -> None:
    try:
        results = await off_loop(work, [item for item, _ in waiting])
        for (_, answer), result in zip(waiting, results, strict=True):
            if not answer.done():
                answer.set_result(result)
    except Exception as error:
        for _, answer in waiting:
            if not answer.done():
                answer.set_exception(error)
