"""Crossing between the server's event loop and the threads that may block."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from django.db import connection

P = ParamSpec("P")
T = TypeVar("T")

# Not Channels' one shared thread: a slow engine call there would hold up every socket.
# Each open Systems pane keeps one of these waiting for calls.
_threads = ThreadPoolExecutor(256, thread_name_prefix="sockets")
# What every socket and recording does again and again gets few threads: the event loop queues for the
# interpreter's lock with each one that is running. Writes may wait for the database, so they are apart.
_looking = ThreadPoolExecutor(1, thread_name_prefix="looking")
_writing = ThreadPoolExecutor(2, thread_name_prefix="writing")


async def off_loop(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await _run(_threads, partial(function, *args, **kwargs))


async def routine_look(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await _run(_looking, partial(function, *args, **kwargs))


async def routine_write(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await _run(_writing, partial(function, *args, **kwargs))


async def _run(threads: ThreadPoolExecutor, function: Callable[[], T]) -> T:
    def call() -> T:
        try:
            return function()
        finally:
            connection.close()

    return await asyncio.get_running_loop().run_in_executor(threads, call)
