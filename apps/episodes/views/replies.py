from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponseBase, JsonResponse

from apps.episodes.models import Episode
from apps.episodes.views.access import own_episode
from apps.jobs.errors import Failure
from apps.sandboxes.errors import NotRunning, SandboxError

STATUSES = {"missing": 404, "changed": 409, "not_active": 409, "too_large": 413, "engine": 503}


def json_view(
    view: Callable[..., dict[str, Any] | HttpResponseBase],
    find: Callable[[HttpRequest, UUID], Episode] = own_episode,
) -> Callable[..., HttpResponseBase]:
    """Hand the view the episode that `find` allows, and answer a failure with its message and a code."""

    @wraps(view)
    def reply(request: HttpRequest, episode_id: UUID, **route: Any) -> HttpResponseBase:
        episode = find(request, episode_id)
        try:
            answer = view(request, episode, **route)
        except Failure as failure:
            code = _code(failure)
            return JsonResponse({"error": str(failure), "code": code}, status=STATUSES.get(code, 400))
        return answer if isinstance(answer, HttpResponseBase) else JsonResponse(answer)

    return reply


def _code(failure: Failure) -> str:
    if isinstance(failure, SandboxError):
        return "not_active" if isinstance(failure, NotRunning) else "engine"
    return getattr(failure, "code", "refused")
