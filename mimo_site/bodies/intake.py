"""Receiving a body within its limit, and with none of it in memory.

Left alone, Twisted stores a body of any length and parses it as a form, and Daphne then queues all of it.
Both happen on the event loop, before any view or check of a sign-in.
"""

import asyncio
import io
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import IO, Any
from urllib.parse import unquote

from daphne.http_protocol import WebRequest
from django.db import Error as DatabaseError
from django.http import HttpResponse

from apps.accounts import api_tokens
from apps.accounts.sockets import cookie_user
from apps.episodes.loop import off_loop
from apps.jobs.outages import is_disk_full
from apps.sandboxes.box import MIB
from mimo_site.bodies import limits, refusals

LINGER_SECONDS = 30
BODY = "stored_body"  # an attribute of the request, and then a key of the scope

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Application = Callable[..., Awaitable[None]]


class Intake:
    """Takes over the three calls by which Twisted hands a request its body."""

    def __init__(self, request: WebRequest) -> None:
        self._request = request
        self._limit: limits.Limit | None = None
        self._received = 0
        self._refused = self._whole = False
        request.gotLength = self._begin
        request.handleContentChunk = self._take
        request.requestReceived = self._end

    def _begin(self, length: int | None) -> None:
        WebRequest.gotLength(self._request, length)
        self._weigh(length or 0)

    def _take(self, data: bytes) -> None:
        self._received += len(data)
        self._weigh(self._received)
        if not self._refused:
            try:
                self._request.content.write(data)
                self._request.content.flush()
            except OSError:
                self._refuse(refusals.no_room(self._header(b"Accept")))

    def _end(self, *request_line: bytes) -> None:
        request, self._whole = self._request, True
        if self._refused:
            request.channel.loseConnection()
            return
        if self._received:
            request.stored_body, request.content = request.content, io.BytesIO()
            # Django takes a form without a length, as a chunked one is, for an empty one.
            request.requestHeaders.setRawHeaders(b"Content-Length", [b"%d" % self._received])
            request.requestHeaders.removeHeader(b"Transfer-Encoding")
        WebRequest.requestReceived(request, *request_line)

    def _weigh(self, size: int) -> None:
        if self._refused or size <= limits.SIGNED_OUT_BYTES:
            return
        is_first = self._limit is None
        if self._limit is None:
            address = self._request.channel._path.decode("latin-1")
            self._limit = limits.of_path(unquote(address.partition("?")[0]))
        if size > self._limit.most:
            self._refuse(refusals.reply(self._header(b"Accept"), self._limit.refusal))
        elif is_first:
            self._request.transport.pauseProducing()
            self._asking = asyncio.ensure_future(self._ask_who())

    async def _ask_who(self) -> None:
        is_known = True  # if that cannot be told, the application's own error says why
        try:
            with suppress(DatabaseError):
                is_known = await off_loop(_is_known, self._header(b"Cookie"), self._header(b"X-API-Key"))
        finally:
            if self._request.transport is not None:
                self._request.transport.resumeProducing()
        if not (is_known or self._whole or self._refused or self._request.channel is None):
            self._refuse(refusals.reply(self._header(b"Accept"), refusals.SIGNED_OUT, "signed_out"))

    def _refuse(self, response: HttpResponse) -> None:
        """What still arrives is dropped for a while: most clients read no answer until they have sent all."""
        request, self._refused = self._request, True
        with suppress(OSError):
            request.content.close()
        request.requestHeaders.removeHeader(b"Expect")
        response["Content-Length"], response["Connection"] = len(response.content), "close"
        status_line = f"HTTP/1.1 {response.status_code} {response.reason_phrase}\r\n"
        request.transport.write(status_line.encode() + response.serialize())
        asyncio.get_running_loop().call_later(LINGER_SECONDS, self._hang_up)

    def _hang_up(self) -> None:
        if self._request.channel is not None:
            self._request.transport.abortConnection()

    def _header(self, name: bytes) -> str:
        return (self._request.getHeader(name) or b"").decode("latin-1")


def _is_known(cookie: str, secret: str) -> bool:
    return bool(cookie_user(cookie) or (secret and api_tokens.find(secret.strip())))


def reading_stored_bodies(application: Application) -> Application:
    async def call(scope: Message, receive: Receive, send: Any) -> None:
        if (body := scope.pop(BODY, None)) is None:
            await application(scope, receive, send)
            return
        has_begun = False

        async def reply(message: Message) -> None:
            nonlocal has_begun
            has_begun = True
            await send(message)

        with body:
            await receive()  # Daphne's own, empty body
            body.seek(0)
            try:
                await application(scope, lambda: receive() if body.closed else _next_part(body), reply)
            except OSError as error:
                if has_begun or not is_disk_full(error):
                    raise
                await _say_no_room(scope, send)

    return call


async def _say_no_room(scope: Message, send: Any) -> None:
    """Django copies the body before any of its middleware could answer."""
    accept = dict(scope["headers"]).get(b"accept", b"").decode("latin-1")
    response = refusals.no_room(accept)
    headers = [(b"content-type", response["Content-Type"].encode())]
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": response.content})


async def _next_part(body: IO[bytes]) -> Message:
    part = body.read(MIB)
    if more := len(part) == MIB:
        await asyncio.sleep(0)  # terminals go on meanwhile
    else:
        body.close()
    return {"type": "http.request", "body": part, "more_body": more}
