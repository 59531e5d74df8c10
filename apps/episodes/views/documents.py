"""The workspace's documents: their list, their previews and the search across them."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET

from apps.episodes import events, workspace
from apps.episodes.models import Episode
from apps.episodes.views.replies import json_view
from apps.episodes.workspace import Workspace
from apps.jobs.outages import if_there_is_room
from apps.previews import limits, reading, sweeping
from apps.previews.cache import Recent
from apps.previews.limits import NoPreview
from apps.previews.reading import Preview
from apps.sandboxes import files
from apps.sandboxes.errors import SandboxError
from apps.sandboxes.files import FileError

MOST_ENTRIES = 2000
LISTING_LIMIT = 8 * limits.MIB

# Which content a file had, by its stamp. A search therefore reads only what has changed.
_keys: Recent[str] = Recent(50_000)


@dataclass(frozen=True)
class Entry:
    path: str
    kind: str
    size: int
    stamp: str  # changes with every write; empty for a link, whose target can change without it


def _entries(place: Workspace) -> tuple[list[Entry], int]:
    """The whole workspace, by one command, and how many of its deepest entries are left out."""
    command = ["find", f"{place.sandbox.cwd}/", "-mindepth", "1", "-name", ".git", "-prune", "-o"]
    result = place.box.run([*command, "-printf", r"%Y %y %s %i:%C@ %P\0"], limit=LISTING_LIMIT)
    if result.exit_code is None:
        raise SandboxError("The sandbox did not answer in time. If it stays busy, restart it.")
    if result.dropped:
        raise FileError("The workspace holds too many files to list. Move some out of it.", "too_large")
    if not result.ok and not result.output:
        raise FileError(f"{place.sandbox.cwd} is gone, or cannot be listed.", "missing")
    entries = []
    for record in result.output.decode(errors="replace").split("\0")[:-1]:
        target, own, size, stamp, path = record.split(" ", 4)
        kind = "folder" if own == "d" else "file" if target == "f" else "other"
        entries.append(Entry(path, kind, int(size), "" if own == "l" else f"{size}:{stamp}"))
    entries.sort(key=lambda entry: (entry.path.count("/"), entry.path))
    return entries[:MOST_ENTRIES], max(0, len(entries) - MOST_ENTRIES)


def _read(episode: Episode, place: Workspace, path: str) -> Preview:
    limits.check(path, 0)
    return reading.read(path, files.read(place.box, place.resolve(path), limits.FILE_BYTES), str(episode.pk))


@require_GET
@json_view
def listing(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    entries, more = _entries(workspace.look_into(episode))
    return {"entries": [vars(entry) for entry in entries], "more": more}


@require_GET
@json_view
def open_document(request: HttpRequest, episode: Episode) -> HttpResponse:
    """With `again`, the page is bringing an open document up to date, which is no act of the solver's."""
    path, again = request.GET.get("path", ""), "again" in request.GET
    place = workspace.look_into(episode) if again else workspace.read_in(episode)
    preview = _read(episode, place, path)
    outline = preview.part("outline")
    if not again:
        with if_there_is_room():
            events.log(episode, "previewed", path=path)
    body = b'{"key":"%b","outline":%b}' % (preview.key.encode(), outline)
    return HttpResponse(body, content_type="application/json")


@require_GET
@json_view
def part(request: HttpRequest, episode: Episode) -> HttpResponse:
    place = workspace.look_into(episode)
    path, key = request.GET.get("path", ""), request.GET.get("key", "")
    preview = reading.recall(key, str(episode.pk)) or _read(episode, place, path)
    if preview.key != key:
        raise FileError(f"{path} has changed since it was opened. Open it again.", "changed")
    return HttpResponse(preview.part(request.GET.get("part", "")), content_type="application/json")


@require_GET
@json_view
def find(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    place = workspace.look_into(episode)
    entries, more = _entries(place)
    documents = {entry.path: entry for entry in entries if entry.kind == "file"}
    query, after = request.GET.get("q", ""), request.GET.get("after", "")
    found = sweeping.sweep(documents, lambda path: _current(episode, place, documents[path]), query, after)
    return found | {"unlisted": more}


def _current(episode: Episode, place: Workspace, entry: Entry) -> Preview:
    version = (episode.pk, entry.path, entry.stamp)
    limits.check(entry.path, entry.size)
    known = reading.recall(_keys.get(version) or "", str(episode.pk)) if entry.stamp else None
    try:
        preview = known or _read(episode, place, entry.path)
    except FileError as refusal:
        raise NoPreview(str(refusal)) from refusal
    _keys.put(version, preview.key)
    return preview
