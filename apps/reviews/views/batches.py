"""The list of batches, each one's page, and a lead's forms."""

import random

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from apps.accounts.access import require_lead, signed_in
from apps.episodes import assessing
from apps.reviews.batches import choosing, claims, offering
from apps.reviews.batches.forms import TasksForm, TermsForm
from apps.reviews.models import Batch, BatchTask, Claim
from apps.tasks import browsing
from apps.tasks.models import Task
from apps.tasks.views.catalogue import query_of, selection_of

PAGE_SIZE = 50
PREVIEWED_TASKS = 8
SEEDS = 10_000


@require_safe
def batch_list(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    batches = Batch.objects.alias(closed=Q(closed_at__isnull=False)).order_by("closed", "-pk")
    page = Paginator(batches, PAGE_SIZE).get_page(request.GET.get("page"))
    shown = list(page)
    sizes = dict(BatchTask.objects.filter(batch__in=shown).values_list("batch").annotate(Count("pk")))
    held = Claim.objects.filter(entry__batch__in=shown, released_at=None)
    finished = held.filter(episode__ended_at__isnull=False).values_list("entry__batch")
    done, mine = dict(finished.annotate(Count("pk"))), dict(finished.filter(user=user).annotate(Count("pk")))
    working = set(held.filter(user=user, episode__ended_at=None).values_list("entry__batch", flat=True))
    rows = [
        {
            "batch": batch,
            "size": sizes.get(batch.pk, 0),
            "wanted": sizes.get(batch.pk, 0) * batch.attempts,
            "done": done.get(batch.pk, 0),
            "mine": mine.get(batch.pk, 0),
            "working": batch.pk in working,
        }
        for batch in shown
    ]
    return render(request, "batches/list.html", {"page": page, "rows": rows})


@require_safe
def detail(request: HttpRequest, batch_id: int) -> HttpResponse:
    user, batch = signed_in(request), get_object_or_404(Batch, pk=batch_id)
    counts = offering.tally(batch, user)
    mine = user.claims.filter(entry__batch=batch, episode__isnull=False).order_by("-pk")
    listed = mine.select_related("episode__task", "episode__assessment", "episode__accepted")
    languages = batch.entries.values_list("task__language", flat=True)
    context = {
        "batch": batch,
        "size": sum(counts.values()),
        "free": 0 if batch.closed_at else counts.get(offering.FREE, 0),
        "why_empty": offering.why_empty(batch, counts),
        "unreadable": counts.get("unreadable", 0),
        "working": mine.filter(released_at=None, episode__ended_at=None).first(),
        "awaited": assessing.awaited_from(user).first(),
        "page": Paginator(listed.prefetch_related("episode__accepted__grades"), PAGE_SIZE).get_page(
            request.GET.get("page")
        ),
        "readership": choosing.readership(languages) if user.is_lead else [],
    }
    return render(request, "batches/detail.html", context)


@require_http_methods(["GET", "POST"])
def new(request: HttpRequest) -> HttpResponse:
    """The filter is in the address, as on the list of tasks."""
    lead, selection = require_lead(request), selection_of(request)
    query = query_of(selection)
    if request.method == "GET":
        terms = TermsForm()
        initial = {"source": "filter" if query else "sample", "seed": random.randrange(SEEDS)}
        tasks = TasksForm(initial=initial)
        choice = choosing.from_filter(selection, query) if query else None
    else:
        terms, tasks = TermsForm(request.POST), TasksForm(request.POST, request.FILES)
        choice = tasks.choice(selection, query)
    creating = request.method == "POST" and "preview" not in request.POST
    # Ids that were asked for by name are never left out unseen.
    unseen = choice and choice.criteria["source"] == "ids" and choice.left_out
    unseen = bool(choice and unseen and request.POST.get("previewed") != choice.digest)
    if creating and terms.is_valid() and choice and choice.tasks and not unseen:
        terms.instance.author = lead
        return redirect(choosing.create(terms.instance, choice))
    if not creating and terms.is_bound and not request.POST.get("name"):
        terms.errors.pop("name")  # a preview needs none
    first = [row.id for row in choice.tasks[:PREVIEWED_TASKS]] if choice else []
    context = {
        "terms": terms,
        "tasks": tasks,
        "query": query,
        "filter": _in_words(selection),
        "choice": choice,
        "unseen": creating and unseen,
        "attempts": getattr(terms, "cleaned_data", {}).get("attempts", 1),
        "readership": choosing.readership(row.language for row in choice.tasks) if choice else [],
        "first": sorted(Task.objects.filter(pk__in=first), key=lambda task: first.index(task.pk)),
    }
    return render(request, "batches/new.html", context)


@require_http_methods(["GET", "POST"])
def edit(request: HttpRequest, batch_id: int) -> HttpResponse:
    require_lead(request)
    batch = get_object_or_404(Batch, pk=batch_id)
    if request.method == "GET":
        return render(request, "batches/edit.html", {"batch": batch, "terms": TermsForm(instance=batch)})
    with transaction.atomic():
        claims.lock(batch)
        terms = TermsForm(request.POST, instance=batch)
        if terms.is_valid():
            messages.success(request, "The batch is saved.")
            return redirect(terms.save())
    return render(request, "batches/edit.html", {"batch": batch, "terms": terms})


@require_POST
def set_closed(request: HttpRequest, batch_id: int, closed: bool) -> HttpResponse:
    require_lead(request)
    batch = get_object_or_404(Batch, pk=batch_id)
    batch.closed_at = (batch.closed_at or timezone.now()) if closed else None
    batch.save(update_fields=["closed_at"])
    return redirect(batch)


def _in_words(selection: browsing.Selection) -> list[str]:
    words = [f"Search: {selection.text}"] if selection.text else []
    for facet in browsing.FACETS:
        if values := selection.chosen.get(facet.name):
            words.append(f"{facet.label}: {' or '.join(facet.labels.get(each, each) for each in values)}")
    return words
