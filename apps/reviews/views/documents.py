"""The submitted workspace's documents, read-only, in the forms that frontend/documents/ reads."""

from collections.abc import Callable
from functools import wraps
from pathlib import PurePosixPath

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from apps.episodes.views.documents import MOST_ENTRIES
from apps.jobs.errors import Failure
from apps.paths import attachment
from apps.previews import reading, sweeping
from apps.previews.limits import NoPreview
from apps.reviews.submitted import workspace_of
from apps.reviews.views.evidence import opened_item

SCOPE = "review"  # a preview is only ever reached here by way of its file's content
Files = dict[str, bytes]


def with_files(view: Callable[[HttpRequest, Files], HttpResponse]) -> Callable[..., HttpResponse]:
    @require_safe
    @wraps(view)
    def reply(request: HttpRequest, item_id: int) -> HttpResponse:
        item = opened_item(request, item_id)
        try:
            return view(request, workspace_of(item.verdict.grade))
        except NoPreview as refusal:
            return JsonResponse(
                {"error": f"{refusal} Download it to read it.", "code": "refused"}, status=400
            )
        except Failure as failure:
            return JsonResponse({"error": str(failure), "code": "refused"}, status=400)

    return reply


@with_files
def listing(request: HttpRequest, files: Files) -> HttpResponse:
    folders = {str(folder) for path in files for folder in PurePosixPath(path).parents} - {"."}
    paths = sorted({*files, *folders}, key=lambda path: (path.count("/"), path))
    entries = [
        {"path": path, "kind": "file" if path in files else "folder", "size": len(files.get(path, b""))}
        for path in paths[:MOST_ENTRIES]
    ]
    return JsonResponse({"entries": entries, "more": len(paths) - len(entries)})


@with_files
def part(request: HttpRequest, files: Files) -> HttpResponse:
    preview = reading.read(*_asked_for(request, files), SCOPE)
    return HttpResponse(preview.part(request.GET.get("part", "outline")), content_type="application/json")


@with_files
def download(request: HttpRequest, files: Files) -> HttpResponse:
    path, content = _asked_for(request, files)
    return HttpResponse(content, content_type="application/octet-stream", headers=attachment(path))


@with_files
def find(request: HttpRequest, files: Files) -> HttpResponse:
    query, after = request.GET.get("q", ""), request.GET.get("after", "")
    found = sweeping.sweep(files, lambda path: reading.read(path, files[path], SCOPE), query, after)
    return JsonResponse(found)


def _asked_for(request: HttpRequest, files: Files) -> tuple[str, bytes]:
    path = request.GET.get("path", "")
    if path not in files:
        raise Failure(f"The submitted workspace has no file {path}.")
    return path, files[path]
