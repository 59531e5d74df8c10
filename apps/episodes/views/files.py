"""The file tree, the editor and the diff."""

import posixpath
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from pydantic import BaseModel, ValidationError

from apps.episodes import tools, workspace
from apps.episodes.models import Episode
from apps.episodes.views.replies import json_view
from apps.jobs.errors import Failure
from apps.jobs.models import Job
from apps.paths import attachment
from apps.sandboxes import files
from apps.sandboxes.changes import changes as live_changes
from apps.sandboxes.files import FileError

MOST_ENTRIES = 2000
MOST_FOUND = 100


class Save(BaseModel):
    path: str
    text: str
    crlf: bool = False
    digest: str | None


@require_GET
@json_view
def folder(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    place = workspace.look_into(episode)
    path = place.resolve(request.GET.get("path", ""))
    found = files.listing(place.box, path)
    entries = [
        {**vars(each), "path": place.shown(posixpath.join(path, each.name))} for each in found[:MOST_ENTRIES]
    ]
    return {"entries": entries, "more": len(found) - len(entries)}


@require_GET
@json_view
def find(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    place = workspace.look_into(episode)
    return {"paths": files.search(place.box, place.sandbox.cwd, request.GET.get("q", "")[:200], MOST_FOUND)}


@require_GET
@json_view
def digests(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    place = workspace.look_into(episode)
    paths = request.GET.getlist("path")
    found = files.digests(place.box, [place.resolve(path) for path in paths])
    return {"digests": dict(zip(paths, found, strict=False))}


@require_http_methods(["GET", "POST"])
@json_view
def file(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    return (
        _save(request, episode) if request.method == "POST" else _open(episode, request.GET.get("path", ""))
    )


def _open(episode: Episode, path: str) -> dict[str, Any]:
    path = _one_spelling(episode, path)
    try:
        document = tools.view(episode, path)
    except FileError as error:
        if error.code not in ("not_text", "too_large"):
            raise
        return {"path": path, "text": None, "why": str(error), "size": None, "digest": None, "crlf": False}
    size = len(document.content)
    return {
        "path": path,
        "text": document.text,
        "size": size,
        "digest": document.digest,
        "crlf": document.crlf,
    }


def _save(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    try:
        save = Save.model_validate_json(request.body)
    except ValidationError as error:
        raise Failure("Saving takes JSON with a path, valid text and a digest.") from error
    expected = save.digest or files.ABSENT
    path = _one_spelling(episode, save.path)
    return {"digest": tools.create(episode, path, save.text, crlf=save.crlf, expected=expected)}


def _one_spelling(episode: Episode, path: str) -> str:
    """Otherwise one file could be open in two tabs of the editor, and be logged under two names."""
    place = workspace.look_into(episode)
    return place.shown(place.resolve(path))


@require_POST
@json_view
def upload(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    sent = request.FILES.get("file")
    if sent is None:
        raise Failure("Choose a file to upload.")
    workspace.refuse_oversized(sent.size or 0)
    path = request.POST.get("path") or sent.name or ""
    workspace.upload(episode, path, sent.read(), overwrite=request.POST.get("overwrite") == "1")
    return {}


@require_GET
@json_view
def download(request: HttpRequest, episode: Episode) -> HttpResponseBase:
    path = request.GET.get("path", "")
    content = workspace.download(episode, path)
    return HttpResponse(content, content_type="application/octet-stream", headers=attachment(path))


def describe_changes(request: HttpRequest, episode: Episode) -> dict[str, Any] | HttpResponseBase:
    if episode.is_open:
        place = workspace.look_into(episode)
        return live_changes(place.box, place.sandbox)
    if _still_describing(episode):
        return JsonResponse({"pending": True}, status=202)
    snapshot = episode.final_snapshot
    if snapshot is None or not snapshot.diff:
        raise FileError("No changes were kept for this episode.", "missing")
    with snapshot.diff.open("rb") as stored:
        return HttpResponse(stored.read(), content_type="application/json")


changes = require_GET(json_view(describe_changes))


def _still_describing(episode: Episode) -> bool:
    if episode.accepted is None and episode.job and episode.job.is_open:
        return True
    snapshots = [str(snapshot.pk) for snapshot in episode.sandbox.snapshots.all()] if episode.sandbox else []
    jobs = Job.objects.filter(kind="describe_snapshot", state__in=Job.OPEN)
    return jobs.filter(arguments__snapshot__in=snapshots).exists()
