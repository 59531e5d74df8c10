"""The routes of the composer's workbench. The piece answers like a sandbox's file, for the same editor."""

from typing import Any

from django.http import HttpRequest
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from pydantic import BaseModel, ValidationError

from apps.episodes import composing
from apps.episodes.models import Episode, State
from apps.episodes.views.replies import json_view
from apps.grading.graders.abc.skeleton import skeleton
from apps.jobs.errors import Failure
from apps.tasks.music.checklist import lines

PATH = "piece.abc"


class Save(BaseModel):
    text: str
    digest: str


@require_http_methods(["GET", "POST"])
@json_view
def piece(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    if request.method == "GET":
        composing.require_piece(episode, State.ACTIVE)
        text = episode.answer
        return {"path": PATH, "text": text, "digest": composing.digest_of(text), "crlf": False}
    try:
        save = Save.model_validate_json(request.body)
    except ValidationError as error:
        raise Failure("A save is JSON with the text and the digest that it is based on.") from error
    return {"digest": composing.save(episode, save.text, save.digest)}


@require_GET
@json_view
def digests(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    composing.require_piece(episode, State.ACTIVE)
    return {"digests": {PATH: composing.digest_of(episode.answer)}}


@require_POST
@json_view
def reading(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    if "text" not in request.POST:
        raise Failure("The request has no text.")
    return composing.read(episode, request.POST["text"])


@require_POST
@json_view
def live_checks(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    if request.POST.get("on") not in ("true", "false"):
        raise Failure("Say on=true or on=false.")
    composing.switch_live_checks(episode, request.POST["on"] == "true")
    return {"live_checks": episode.live_checks}


@require_GET
@json_view
def checklist(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    shown = ("field", "label", "text", "remark", "checks")
    known = lines(composing.constraints_for(episode))
    return {"lines": [{name: getattr(line, name) for name in shown} for line in known]}


@require_GET
@json_view
def starter(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    return {"text": skeleton(composing.constraints_for(episode))}
