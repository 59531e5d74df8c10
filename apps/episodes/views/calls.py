"""The results of an episode's MCP calls."""

import json
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_GET

from apps.episodes import calls
from apps.episodes.models import Episode, State
from apps.episodes.transitions import ENDED, require
from apps.episodes.views.replies import json_view
from apps.jobs.errors import Failure
from apps.spreadsheets import as_csv


@require_GET
@json_view
def detail(request: HttpRequest, episode: Episode, number: int) -> dict[str, Any]:
    call = _call(episode, number)
    return {**call, "result_text": json.dumps(call["result"], ensure_ascii=False, indent=2)}


@require_GET
@json_view
def table(request: HttpRequest, episode: Episode, number: int) -> HttpResponse:
    found = _list_at(_call(episode, number)["result"], request.GET.get("path", "[]"))
    records = [each if isinstance(each, dict) else {"value": each} for each in found]
    columns = list(dict.fromkeys(name for record in records for name in record))
    content = as_csv([columns, *([record.get(name) for name in columns] for record in records)])
    headers = {"Content-Disposition": f'attachment; filename="call-{number}.csv"'}
    return HttpResponse(content, content_type="text/csv; charset=utf-8", headers=headers)


def _call(episode: Episode, number: int) -> calls.Call:
    require(episode, State.ACTIVE, State.SUBMITTING, *ENDED)
    return get_object_or_404(calls.logged(episode), data__number=min(number, 2**31)).data


def _list_at(result: Any, path: str) -> list[Any]:
    try:
        for key in json.loads(path):
            result = result[key]
    except (ValueError, LookupError, TypeError, RecursionError):
        result = None
    if not isinstance(result, list):
        raise Failure("The result has no list at that path.")
    return result
