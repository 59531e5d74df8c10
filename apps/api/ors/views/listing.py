"""The routes that need no session."""

from importlib import metadata
from typing import Any

from django.http import HttpRequest, JsonResponse

from apps.accounts.models import ApiToken
from apps.api.ors import catalogue, toolsets
from apps.api.ors.views.routing import Body, body_of, open_route, route
from apps.tasks.splits import ENVIRONMENTS, STANDINGS


class Split(Body):
    split: str


class Place(Split):
    index: int


class Range(Split):
    start: int | None = None
    stop: int | None = None


@open_route
async def health(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "ok"})


@route("GET")
def version(request: HttpRequest, token: ApiToken) -> dict[str, Any]:
    return {"version": metadata.version("mimo-console"), "build_sha": None}


@route("GET")
def environments(request: HttpRequest, token: ApiToken) -> list[str]:
    return catalogue.NAMES


@route("GET")
def tools(request: HttpRequest, token: ApiToken, env: str) -> dict[str, Any]:
    return toolsets.listing(ENVIRONMENTS[env].families)


@route("GET")
def splits(request: HttpRequest, token: ApiToken, env: str) -> list[dict[str, str]]:
    return [{"name": name, "type": name} for name in STANDINGS]


@route("POST")
def tasks(request: HttpRequest, token: ApiToken, env: str) -> dict[str, Any]:
    return {"tasks": catalogue.listed(env, body_of(request, Split).split), "env_name": env}


@route("POST")
def num_tasks(request: HttpRequest, token: ApiToken, env: str) -> dict[str, Any]:
    return {"num_tasks": catalogue.tasks_in(env, body_of(request, Split).split).count()}


@route("POST")
def task(request: HttpRequest, token: ApiToken, env: str) -> dict[str, Any]:
    place = body_of(request, Place)
    return {"task": catalogue.at(env, place.split, place.index), "env_name": env}


@route("POST")
def task_range(request: HttpRequest, token: ApiToken, env: str) -> dict[str, Any]:
    wanted = body_of(request, Range)
    return {"tasks": catalogue.listed(env, wanted.split, wanted.start, wanted.stop), "env_name": env}
