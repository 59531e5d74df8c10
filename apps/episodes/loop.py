"""Crossing between the server's event loop and the threads that may block."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.db import connection

P = ParamSpec("P")
T = TypeVar("T")

# Not Channels' one shared thread: a slow engine call there would hold up every socket.
# Each open Systems pane keeps one of these waiting for calls.
_threads = ThreadPoolExecutor(256, thread_name_prefix="sockets")


async def off_loop(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    def call() -> T:
        try:
            return function(*args, **kwargs)
        finally:
            connection.close()

    return await asyncio.get_running_loop().run_in_executor(_threads, call)
