"""What a reviewer may look at before voting. No reply here holds a verdict, a reward or an author."""

import json
from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from apps.accounts.access import require_reviewer, signed_in
from apps.api.trajectories.atif import STEP_EVENT
from apps.api.trajectories.importing import evidence as imported
from apps.api.trajectories.importing.showing import as_text
from apps.episodes import calls as system_calls
from apps.episodes.models import Event
from apps.episodes.views.timeline import describe
from apps.reviews import voting
from apps.reviews.exhibits import exhibits_of
from apps.reviews.models import Item
from apps.tasks.exposure import is_exposed

CALLS_PER_PAGE = 100
AT_ONCE = 12_000  # characters. Longer evidence, and a score, follow the item by a request of their own.

ITEMS = Item.objects.select_related(
    "submission__task", "submission__folder", "verdict__grade__grader_version"
).defer("verdict__grade__breakdown")


def reviewable_item(request: HttpRequest, item_id: int) -> Item:
    user = require_reviewer(request)
    item = get_object_or_404(ITEMS, pk=item_id)
    if not voting.may_review(user, item.submission):
        raise PermissionDenied("Nobody reviews their own work.")
    return item


def opened_item(request: HttpRequest, item_id: int) -> Item:
    item = reviewable_item(request, item_id)
    if not is_exposed(signed_in(request), item.submission.task):
        raise PermissionDenied("Open this item's page first, and confirm that you want to see it.")
    return item


def evidence_of(item: Item) -> dict[str, Any]:
    """Items with the same `evidence_key` show the same evidence, so the page leaves it as it is."""
    scored = voting.is_scored(item)
    exhibits = [] if scored else exhibits_of(item)
    shape = [(each.name, each.cut, each.text is None) for each in exhibits]
    size = len(item.submission.answer) + sum(len(each.text or "") for each in exhibits if not each.is_answer)
    return {
        "item": item,
        "scored": scored,
        "exhibits": exhibits,
        "answer_is_evidence": any(each.is_answer for each in exhibits),
        "other_files": [each.name for each in exhibits if not each.is_answer],
        "evidence_key": json.dumps([str(item.submission_id), shape]),
        "evidence_follows": scored or size > AT_ONCE,
    }


@require_safe
def evidence(request: HttpRequest, item_id: int) -> HttpResponse:
    return render(request, "reviews/item_evidence.html", evidence_of(opened_item(request, item_id)))


@require_safe
def brief(request: HttpRequest, item_id: int) -> HttpResponse:
    text = opened_item(request, item_id).submission.revision.spec.brief
    return render(request, "reviews/item_text.html", {"text": text})


@require_safe
def calls(request: HttpRequest, item_id: int) -> HttpResponse:
    page = Paginator(_calls(opened_item(request, item_id)), CALLS_PER_PAGE).get_page(request.GET.get("page"))
    entries = [
        (event.sequence, place, words, json.dumps(data.get("arguments"), ensure_ascii=False))
        for event in page
        for place, (words, data) in enumerate(_calls_in(event))
    ]
    return render(request, "reviews/item_calls.html", {"item_id": item_id, "page": page, "entries": entries})


@require_safe
def call(request: HttpRequest, item_id: int, sequence: int) -> HttpResponse:
    event = get_object_or_404(_calls(opened_item(request, item_id)), sequence=sequence)
    found = {str(place): data for place, (_, data) in enumerate(_calls_in(event))}
    if (data := found.get(request.GET.get("call", "0"))) is None:
        raise Http404
    parts = {part: as_text(data[part]) for part in ("arguments", "result") if part in data}
    return render(request, "reviews/item_call.html", {"parts": parts})


def _calls(item: Item) -> QuerySet[Event]:
    """The log's other events tell the reward."""
    kinds = [system_calls.KIND, "mcp_call_frozen"]
    return Event.objects.filter(
        Q(kind__in=kinds) | imported.WITH_CALLS, episode__submissions=item.submission_id
    )


def _calls_in(event: Event) -> list[tuple[str, dict[str, Any]]]:
    """A step of an imported episode may hold several."""
    if event.kind == STEP_EVENT:
        return [(f"Called {each['name']}", each) for each in imported.calls_in(event.data)]
    return [(describe(event).words, event.data)]
