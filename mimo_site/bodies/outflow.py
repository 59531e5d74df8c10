"""Sending a response no faster than its client reads, and with little of it in memory.

Left alone, Django gathers a plain iterator whole, and Daphne queues whatever it is given.
"""

import asyncio
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from typing import IO, Any

from asgiref.sync import sync_to_async
from daphne.http_protocol import WebRequest
from django.core.handlers.asgi import ASGIHandler
from django.http import FileResponse, HttpResponse, HttpResponseBase, StreamingHttpResponse

from apps.sandboxes.box import MIB

STALLED_SECONDS = 300
HELD_BYTES = 4 * MIB  # a longer response waits for its client on disk
BLOCK_BYTES = MIB // 4


class Valve:
    """Twisted pauses this producer while the connection's buffer is full."""

    def __init__(self, request: WebRequest) -> None:
        self._request = request
        self._open = asyncio.Event()
        self._open.set()
        request.channel.registerProducer(self, True)

    def pauseProducing(self) -> None:
        self._open.clear()

    def resumeProducing(self) -> None:
        self._open.set()

    stopProducing = resumeProducing

    async def wait(self) -> None:
        if self._open.is_set():
            await asyncio.sleep(0)  # terminals go on meanwhile, and a client that has left is noticed
            return
        try:
            async with asyncio.timeout(STALLED_SECONDS):
                await self._open.wait()
        except TimeoutError:
            self._request.transport.abortConnection()

    def remove(self) -> None:
        """Before the response ends, as the connection may then begin its next."""
        if self._request.channel is not None:
            self._request.channel.unregisterProducer()


class Handler(ASGIHandler):
    async def send_response(self, response: HttpResponseBase, send: Any) -> None:
        with ExitStack() as files:
            if isinstance(response, HttpResponse) and len(response.content) > HELD_BYTES:
                with suppress(OSError):  # a full disk must not keep people from their files
                    spool = files.enter_context(tempfile.TemporaryFile(buffering=0))
                    response = await sync_to_async(_moved)(response, spool)
            if isinstance(response, FileResponse):
                response.block_size = BLOCK_BYTES
            if isinstance(response, StreamingHttpResponse) and not response.is_async:
                response.streaming_content = _one_by_one(iter(response))
            await super().send_response(response, send)


def _moved(response: HttpResponse, spool: IO[bytes]) -> StreamingHttpResponse:
    left = memoryview(response.content)
    while left:
        left = left[spool.write(left) :]
    spool.seek(0)
    blocks = iter(partial(spool.read, BLOCK_BYTES), b"")
    moved = StreamingHttpResponse(blocks, status=response.status_code, headers=dict(response.headers))
    moved.cookies, response.content = response.cookies, b""
    return moved


async def _one_by_one(blocks: Iterator[bytes]) -> AsyncIterator[bytes]:
    """On the request's own thread, whose database connection the iterator may be using."""
    while (block := await sync_to_async(lambda: next(blocks, None))()) is not None:
        yield block
