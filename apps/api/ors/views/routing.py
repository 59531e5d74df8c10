"""What every route of the standard shares: its method, the token, the body, and errors as JSON."""

import json
import logging
from collections.abc import Awaitable, Callable, Coroutine
from functools import wraps
from http import HTTPStatus
from inspect import iscoroutinefunction
from typing import Any, TypeVar

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponseBase, HttpResponsePermanentRedirect, JsonResponse
from django.urls import is_valid_path
from django.utils.log import log_response
from django.views.decorators.csrf import csrf_exempt
from pydantic import BaseModel, ConfigDict, ValidationError

from apps.accounts import api_tokens
from apps.accounts.models import ApiToken
from apps.api.ors import catalogue, limits
from apps.api.ors.errors import Refusal, Starting
from apps.api.ors.performing import problems
from apps.episodes.loop import off_loop
from apps.jobs.outages import DiskFull, is_disk_full
from apps.jobs.runner import UNEXPECTED
from apps.sandboxes.box import MIB

logger = logging.getLogger(__name__)

Shape = TypeVar("Shape", bound=BaseModel)
View = Callable[..., Coroutine[Any, Any, HttpResponseBase]]

NO_TOKEN = (
    "Send a token of this console in X-API-Key. This one is missing, unknown or revoked. "
    "Create one at /account/tokens/, or with `mimo-console token USER`."
)


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


def open_route(view: Callable[..., Awaitable[HttpResponseBase]]) -> View:
    """No cookie counts on these routes, so no other site can forge a request to one."""

    @login_not_required
    @csrf_exempt
    @wraps(view)
    async def reply(request: HttpRequest, **parts: str) -> HttpResponseBase:
        if request.method in ("GET", "HEAD") and is_valid_path(f"{request.path_info}/"):
            # One of the console's pages, such as /tasks/, typed without its last slash.
            return HttpResponsePermanentRedirect(request.get_full_path(force_append_slash=True))
        try:
            return await view(request, **parts)
        except Refusal as refusal:
            answer = JsonResponse({"detail": str(refusal)}, status=refusal.status, headers=refusal.headers)
            if isinstance(refusal, Starting):  # which Django would log as an error, at every try
                log_response("Asked to wait: %s", request.path, response=answer, level="info")
            return answer
        except Exception as error:
            if is_disk_full(error):
                return JsonResponse({"detail": str(DiskFull())}, status=HTTPStatus.INSUFFICIENT_STORAGE)
            logger.exception("A request to %s failed", view.__name__)
            return JsonResponse({"detail": UNEXPECTED}, status=500)

    return reply


def route(method: str) -> Callable[[Callable[..., Any]], View]:
    """The view is given the request, the token and any environment. A plain one runs off the event loop."""

    def decorate(view: Callable[..., Any]) -> View:
        @open_route
        @wraps(view)
        async def reply(request: HttpRequest, **parts: str) -> HttpResponseBase:
            secret = request.headers.get("X-API-Key", "").strip()
            if not secret or (token := await off_loop(api_tokens.find, secret)) is None:
                raise Refusal(401, NO_TOKEN)
            if request.method != method:
                raise Refusal(405, f"Use {method} here.", {"Allow": method})
            given: list[HttpRequest | ApiToken | str] = [request, token]
            given += map(catalogue.environment, parts.values())
            answer = await (view(*given) if iscoroutinefunction(view) else off_loop(view, *given))
            return answer if isinstance(answer, HttpResponseBase) else JsonResponse(answer, safe=False)

        return reply

    return decorate


def body_of(request: HttpRequest, shape: type[Shape]) -> Shape:
    content = request.read(limits.REQUEST_BYTES + 1)
    if len(content) > limits.REQUEST_BYTES:
        raise Refusal(413, f"A request holds at most {limits.REQUEST_BYTES // MIB} MB. Send less at a time.")
    try:
        return shape.model_validate(json.loads(content.strip() or b"{}"))
    except ValidationError as error:
        raise Refusal(422, problems(error)[:2000]) from None
    except (ValueError, RecursionError):
        raise Refusal(422, "The body is not JSON.") from None


def session_id(request: HttpRequest) -> str:
    if not (given := request.headers.get("X-Session-ID", "").strip()):
        raise Refusal(400, "Send the id from /create_session in X-Session-ID.")
    return given


def default_environment(request: HttpRequest) -> str:
    """The one that the client was asked for, or else the first."""
    return catalogue.named(request.headers.get("X-Deployment", "")) or catalogue.NAMES[0]


@open_route
async def to_environment(request: HttpRequest) -> HttpResponseBase:
    address = f"/{default_environment(request)}{request.get_full_path()}"
    return HttpResponsePermanentRedirect(address, preserve_request=True)
