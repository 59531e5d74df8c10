from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_GET, require_POST

from apps.episodes.models import Episode, State
from apps.episodes.terminals import asciicast, tabs
from apps.episodes.transitions import ENDED, require
from apps.episodes.views.actions import fresh_status
from apps.episodes.views.replies import json_view

BATCH = 256 * 1024


@require_POST
@json_view
def add(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    return {"number": tabs.add(episode), **fresh_status(episode)}


@require_POST
@json_view
def close(request: HttpRequest, episode: Episode, number: int) -> dict[str, Any]:
    tabs.close(episode, number)
    return fresh_status(episode)


def cast(request: HttpRequest, episode: Episode, number: int) -> HttpResponseBase:
    require(episode, State.ACTIVE, *ENDED)
    terminal = get_object_or_404(episode.terminals, number=number)
    lines = asciicast.lines(terminal, thin=request.GET.get("thin") == "1")
    response = StreamingHttpResponse(_batches(lines), content_type="application/x-asciicast")
    response["Content-Disposition"] = f'attachment; filename="{episode.pk}-{number}.cast"'
    return response


recording = require_GET(json_view(cast))


def _batches(lines: Iterator[str]) -> Iterator[bytes]:
    gathered = bytearray()
    for line in lines:
        gathered += line.encode()
        if len(gathered) >= BATCH:
            yield bytes(gathered)
            gathered.clear()
    yield bytes(gathered)
