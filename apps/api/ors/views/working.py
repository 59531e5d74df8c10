"""The routes of a session's episode. Its task decides the answer, whichever environment the path names."""

import time
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseBase

from apps.accounts.models import ApiToken
from apps.api.ors import calls, limits, sessions, streams, toolsets
from apps.api.ors.errors import Refusal, Starting
from apps.api.ors.models import Session
from apps.api.ors.views.routing import Body, body_of, route, session_id
from apps.episodes import lifecycle
from apps.episodes.loop import off_loop


class Calling(Body):
    name: str
    input: dict[str, Any] = {}
    task_id: str | None = None


@route("GET")
async def prompt(request: HttpRequest, token: ApiToken, env: str) -> list[dict[str, Any]]:
    return await _prompt(request, token)


@route("GET")
async def messages(request: HttpRequest, token: ApiToken, env: str) -> list[dict[str, Any]]:
    return [{"role": "user", "blocks": await _prompt(request, token)}]


@route("GET")
def task_tools(request: HttpRequest, token: ApiToken, env: str) -> dict[str, Any]:
    return toolsets.listing([sessions.episode_of(sessions.find(token, session_id(request))).task.family])


@route("POST")
async def call(request: HttpRequest, token: ApiToken, env: str) -> HttpResponseBase:
    session = await off_loop(sessions.find, token, session_id(request))
    wanted = await off_loop(body_of, request, Calling)
    if wanted.task_id:
        try:
            return streams.of_call(session.pk, UUID(wanted.task_id))
        except ValueError:
            return HttpResponse(streams.error(calls.UNKNOWN), content_type=streams.CONTENT_TYPE)
    await _until_ready(session)
    admitted = await off_loop(calls.admit, session, wanted.name, wanted.input)
    return streams.of_call(session.pk, admitted.key)


@route("POST")
def score_group(request: HttpRequest, token: ApiToken, env: str) -> None:
    raise Refusal(404, "Groups are not scored here. Run each candidate as an episode.")


async def _prompt(request: HttpRequest, token: ApiToken) -> list[dict[str, Any]]:
    session = await off_loop(sessions.find, token, session_id(request))
    await _until_ready(session)
    return await off_loop(_read_prompt, session)


def _read_prompt(session: Session) -> list[dict[str, Any]]:
    episode = sessions.episode_of(session)
    if sessions.cannot_start(episode):
        raise Refusal(500, f"The sandbox did not start. {episode.reason}")
    if episode.is_open:
        lifecycle.mark_present(episode)
    return toolsets.prompt(episode)


async def _until_ready(session: Session) -> None:
    """On the event loop, where a client that hangs up cancels it, and so cannot leave a call behind."""
    began = time.monotonic()
    while True:
        try:
            return await off_loop(sessions.require_ready, session)
        except Starting:
            if time.monotonic() - began >= limits.START_WAIT_SECONDS:
                raise
        await streams.pause(began)
