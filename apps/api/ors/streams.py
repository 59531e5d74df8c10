"""The standard's event streams. They wait on the event loop, and hold no thread while they do."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from uuid import UUID

from django.http import StreamingHttpResponse

from apps.api.ors import calls, limits
from apps.api.ors.errors import Fault
from apps.episodes.loop import off_loop
from apps.jobs.outages import if_there_is_room

CONTENT_TYPE = "text/event-stream"
PIECE = 4096
SPACE = "\\u0020"


def event(name: str, data: str = "") -> str:
    return f"event: {name}\ndata: {data}\n\n"


def error(text: str) -> str:
    return event("error", " ".join(text.split()))


def pieces(result: str) -> Iterator[str]:
    """The reference client strips the spaces that a piece begins with, so such a space is escaped.

    That needs JSON whose only spaces are within its strings.
    """
    size = PIECE - len(SPACE)
    for start in range(0, len(result), size):
        piece = result[start : start + size]
        piece = SPACE + piece[1:] if piece.startswith(" ") else piece
        yield event("chunk" if start + size < len(result) else "end", piece)


async def pause(since: float) -> None:
    """Short while an answer is likely to be near, and longer once it has taken long."""
    await asyncio.sleep(min(max((time.monotonic() - since) / 8, 0.03), 0.5))


def of_call(session_id: UUID, key: UUID) -> StreamingHttpResponse:
    headers = {"X-Accel-Buffering": "no"}
    return StreamingHttpResponse(_follow(session_id, key), content_type=CONTENT_TYPE, headers=headers)


async def _follow(session_id: UUID, key: UUID) -> AsyncIterator[str]:
    yield event("task_id", key.hex)
    began = spoke = time.monotonic()
    while True:
        # The database can be slow to answer too, and the heartbeat must not wait for it.
        looking = asyncio.ensure_future(off_loop(calls.follow, session_id, key))
        while not looking.done():
            await asyncio.wait([looking], timeout=1)
            if time.monotonic() - spoke >= limits.HEARTBEAT_SECONDS:
                spoke = time.monotonic()
                yield ": running\n\n"
        result = None
        try:
            with if_there_is_room():  # the call is stored, and goes on once there is
                result = looking.result()
        except Fault as fault:
            yield error(str(fault))
            return
        if result:
            yield "".join(pieces(result))
            return
        await pause(began)
