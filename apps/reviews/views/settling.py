"""A lead's list of disagreements, and the page on which each is settled."""

from collections import defaultdict
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.http import require_http_methods, require_safe

from apps.accounts.access import require_lead
from apps.accounts.models import User
from apps.jobs.errors import Failure
from apps.lab.trying.tuning import is_held_out
from apps.reviews import voting
from apps.reviews.disclosure import judge_reason
from apps.reviews.disputes import DisputeFilter, following
from apps.reviews.models import Item, Settlement, Vote
from apps.tasks.exposure import expose, is_exposed

PAGE_SIZE = 50
# Each is a value, its words and its key.
UNDECIDED = (Vote.Choice.UNSURE.value, "Cannot be decided", "c")
VERDICTS = [("pass", "Pass", "p"), ("fail", "Fail", "f"), UNDECIDED]
POINTS = [*((str(points), str(points), key) for points, key in enumerate("0123456789t")), UNDECIDED]
CAUSES = [(cause.value, cause.label, key) for cause, key in zip(Settlement.Cause, "javeh", strict=True)]


@require_safe
def disputes(request: HttpRequest) -> HttpResponse:
    """It names no rubric item and gives no verdict, so looking at it is neither exposure nor a sighting."""
    lead, form = require_lead(request), DisputeFilter(request.GET)
    items = form.items()
    rows = items.select_related("submission__task", "verdict").defer("submission__answer")
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "form": form,
        "page": page,
        "first": following(items, lead),
        "causes": Settlement.Cause.choices,
    }
    return render(request, "reviews/settle_list.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def settle(request: HttpRequest, item_id: int) -> HttpResponse:
    """The address carries the list's filters, which decide what comes next."""
    lead = require_lead(request)
    item = get_object_or_404(Item.objects.select_related("submission__task", "verdict"), pk=item_id)
    if not voting.may_review(lead, item.submission):
        raise PermissionDenied("This is your own work. Another lead must settle it.")
    action, sent = request.POST.get("action"), request.POST
    if action == "open":
        return _open(request, lead, item)
    if not (voting.has_seen(lead, item) and is_exposed(lead, item.submission.task)):
        solving = lead.episodes.filter(task=item.submission.task, ended_at=None).exists()
        return render(request, "reviews/settle_confirm.html", {"item": item, "solving": solving})
    if request.method != "POST":
        return render(request, "reviews/settle.html", _context(request, item))
    if action != "skip":
        try:
            voting.settle(item, lead, sent.get("choice", ""), sent.get("cause", ""), sent.get("note", ""))
        except Failure as failure:
            context = _context(request, item) | {"error": failure, "sent": sent}
            return render(request, "reviews/settle.html", context, status=400)
        said = format_html(
            'Item {} is settled. <a href="{}">Look again</a>', item.pk, request.get_full_path()
        )
        messages.success(request, said)
    if after := following(DisputeFilter(request.GET).items(), lead, item.pk):
        return _open(request, lead, after)
    return _go(request, reverse("reviews:disputes"))


@transaction.atomic
def _open(request: HttpRequest, lead: User, item: Item) -> HttpResponse:
    if not is_exposed(lead, item.submission.task):
        expose(lead, item.submission.task, "Opened a disagreement to settle it")
    voting.note_sighting(lead, item.submission, item.item_id)
    return _go(request, reverse("reviews:settle", args=[item.pk]))


def _go(request: HttpRequest, address: str) -> HttpResponse:
    return redirect(f"{address}?{request.GET.urlencode()}" if request.GET else address)


def _context(request: HttpRequest, item: Item) -> dict[str, Any]:
    votes = defaultdict(list)
    for vote in item.votes.select_related("reviewer"):
        votes[vote.reviewer].append(vote)
    scored = voting.is_scored(item)
    return {
        "item": item,
        "submission": item.submission,
        "verdict": item.verdict,
        "judge_reason": judge_reason(item.verdict, scored),
        "held_out": is_held_out(item.submission.task_id),
        "unsettled": DisputeFilter(request.GET).items().filter(state=Item.State.DISPUTED).count(),
        "exchanges": list((item.verdict.reused_from or item.verdict).exchanges.all()),
        "votes": list(votes.values()),
        "settlements": item.settlements.select_related("lead"),
        "scored": scored,
        "choices": POINTS if scored else VERDICTS,
        "causes": CAUSES,
        "text_limit": voting.TEXT_LIMIT,
    }
