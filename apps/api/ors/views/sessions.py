"""Opening and closing a session, and starting its episode."""

from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from pydantic import BaseModel

from apps.accounts.api_tokens import tidy_label
from apps.accounts.models import ApiToken
from apps.api.ors import catalogue, sessions, streams
from apps.api.ors.errors import Refusal
from apps.api.ors.views.routing import Body, body_of, default_environment, route, session_id

MODEL_NAME = "MODEL_NAME"


class Opening(BaseModel):
    env: dict[str, str] | None = None  # the client's `env_overrides`


class Creation(Body):
    env_name: str | None = None
    task_spec: dict[str, Any] | None = None
    split: str | None = None
    index: int | None = None
    toolset_name: str | None = None


@route("POST")
def create_session(request: HttpRequest, token: ApiToken) -> HttpResponse:
    try:
        name = tidy_label((body_of(request, Opening).env or {}).get(MODEL_NAME) or token.label)
    except ValidationError as error:
        raise Refusal(400, error.messages[0]) from error
    opened = streams.event("task_id", sessions.open_for(token, name).pk.hex) + streams.event("end")
    return HttpResponse(opened, content_type=streams.CONTENT_TYPE)


@route("POST")
def create(request: HttpRequest, token: ApiToken) -> dict[str, str]:
    session, wanted = sessions.find(token, session_id(request)), body_of(request, Creation)
    env = catalogue.environment(wanted.env_name or default_environment(request))
    if wanted.toolset_name:
        raise Refusal(400, "Each task has its environment's own tools. Leave the toolset out.")
    match wanted.task_spec, wanted.split, wanted.index:
        case dict(listing), None, None:
            task = catalogue.look_up(env, listing)
        case None, str(split), int(index):
            task = catalogue.look_up(env, catalogue.at(env, split, index))
        case _:
            raise Refusal(400, "Give either task_spec, or split and index.")
    sessions.begin(session, task)
    return {"sid": session_id(request)}


@route("POST")
def ping(request: HttpRequest, token: ApiToken) -> dict[str, str]:
    sessions.episode_of(sessions.find(token, session_id(request)))
    return {"status": "ok"}


@route("POST")
def delete(request: HttpRequest, token: ApiToken) -> dict[str, str]:
    if session := sessions.owned(token, session_id(request)):
        sessions.close(session)
    return {"sid": session_id(request)}
