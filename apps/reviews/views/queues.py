"""Queues as pages. What a reviewer sees here is the same whatever the judge's verdicts were."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Max, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from apps.accounts.access import require_lead, require_reviewer
from apps.grading.models import UNREAL
from apps.jobs.errors import Failure
from apps.reviews import disputes, queues, serving
from apps.reviews.models import Entry, Queue, Vote
from apps.reviews.queue_forms import QueueForm, ReviewersForm

QUEUES_PER_PAGE = 20
WAITING_SHOWN = 10


@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    user = require_reviewer(request)
    closed = request.GET.get("show") == "closed"
    found = Queue.objects.filter(closed_at__isnull=not closed).order_by("-pk")
    page = Paginator(found, QUEUES_PER_PAGE).get_page(request.GET.get("page"))
    counts = _counts(list(page))
    left = serving.left_in(list(page), user)
    waiting = (
        queues.awaiting()
        .exclude(grade__submission__author=user)
        .exclude(grade__submission__origin__in=UNREAL)
        .values("grade__submission", "grade__submission__task__title", "grade__submission__task__language")
        .annotate(count=Count("pk"), latest=Max("grade__submission__created_at"))
        .values_list(
            "grade__submission",
            "grade__submission__task__title",
            "grade__submission__task__language",
            "count",
            "latest",
        )
        .order_by("-latest", "grade__submission")
    )
    context = {
        "page": page,
        "rows": [(queue, counts.get(queue.pk), left.get(queue.pk, 0)) for queue in page],
        "closed": closed,
        "waiting": Paginator(waiting, WAITING_SHOWN).get_page(request.GET.get("waiting")),
        "disputes": disputes.unsettled().count() if user.is_lead else None,
    }
    return render(request, "reviews/queues.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def new(request: HttpRequest) -> HttpResponse:
    lead = require_lead(request)
    if request.method != "POST":
        return render(request, "reviews/queue_new.html", {"form": QueueForm(initial=request.GET.dict())})
    form = QueueForm(request.POST)
    if form.is_valid():
        try:
            return redirect(form.save(lead))
        except Failure as failure:
            form.add_error(None, str(failure))
    return render(request, "reviews/queue_new.html", {"form": form}, status=400)


@require_POST
def count(request: HttpRequest) -> HttpResponse:
    require_lead(request)
    form = QueueForm(request.POST)
    context: dict[str, Any] = {"form": form, "limit": queues.ITEM_LIMIT}
    if form.is_valid():
        context |= form.verdicts().aggregate(
            population=Count("pk"), submissions=Count("grade__submission", distinct=True)
        )
        context["size"] = form.size_of(context["population"])
    return render(request, "reviews/queue_count.html", context)


@require_safe
def detail(request: HttpRequest, queue_id: int) -> HttpResponse:
    user, queue = require_reviewer(request), get_object_or_404(Queue, pk=queue_id)
    done, left = serving.progress(queue, user)
    context: dict[str, Any] = {"queue": queue, "counts": _counts([queue]).get(queue.pk), "done": done}
    context |= {"left": left, "why_empty": "" if left else serving.why_empty(queue, user)}
    context["unreadable"] = serving.unreadable(queue, user)
    if "verdict" not in queue.criteria or queue.author == user:
        context["criteria"] = {name: value for name, value in queue.criteria.items() if name != "how"}
    if user.is_lead:
        people = Vote.objects.filter(item__entries__queue=queue).values("reviewer__username")
        context |= {
            "form": ReviewersForm(initial={"reviewers": queue.reviewers}),
            "disputes": disputes.unsettled(queue).count(),
            "people": people.annotate(items=Count("item", distinct=True), last=Max("created_at")).order_by(
                "-items"
            ),
            "unread": {} if queue.is_example else queues.unread(queue),
        }
    return render(request, "reviews/queue.html", context)


@require_POST
def change(request: HttpRequest, queue_id: int) -> HttpResponse:
    lead, queue = require_lead(request), get_object_or_404(Queue, pk=queue_id)
    actions = {"close": queues.close, "reopen": queues.reopen}
    if action := actions.get(request.POST.get("action", "")):
        action(queue)
    elif (form := ReviewersForm(request.POST)).is_valid():
        queues.set_reviewers(queue, form.cleaned_data["reviewers"], lead)
    else:
        messages.error(request, f"Reviewers per item is a whole number from 1 to {queues.REVIEWER_LIMIT}.")
    return redirect(queue)


def _counts(shown: list[Queue]) -> dict[int, dict[str, Any]]:
    """Not how many are disputed: with one item, or one more vote, that would tell the judge's verdict."""
    rows = Entry.objects.filter(queue__in=shown).values("queue")
    counted = rows.annotate(total=Count("pk"), complete=Count("pk", filter=Q(wanted=0)))
    return {row["queue"]: dict(row) for row in counted}
