"""A lead's figures. With no batch, they are those of every person's episodes."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from apps.accounts.access import require_lead
from apps.reviews.dashboard import attempts, figures, people, progress, stuck, tasks
from apps.reviews.models import Batch

PAGE = 100  # tasks
LISTED = 30  # of the stuck, and of the tasks called unfair
UNCOVER = {"rewards": tasks.uncover_rewards, "comments": tasks.uncover_comments}


@require_safe
def dashboard(request: HttpRequest, batch_id: int | None = None) -> HttpResponse:
    lead, batch = require_lead(request), _batch(batch_id)
    episodes = attempts.episodes_of(batch)
    made = attempts.read(episodes, lead)
    families = figures.by_family(made)
    context = {
        "batch": batch,
        "progress": progress.of_batch(batch, made) if batch else progress.of_all(made),
        "stuck": Paginator(stuck.find(episodes, families), LISTED).page(1),
        "people": people.rows(made),
        "least_for_a_mean": people.LEAST_FOR_A_MEAN,
        "overall": figures.Figures(made),
        "families": families.items(),
        "confidence": figures.by_confidence(made).items(),
        "unfair": Paginator(figures.called_unfair(made), LISTED).page(1),
        "tasks_url": reverse("batches:by_task", args=[batch.pk])
        if batch
        else reverse("batches:baselines_by_task"),
    }
    fragment = "HX-Request" in request.headers
    return render(request, "batches/dashboard.html" if fragment else "batches/dashboard_page.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def by_task(request: HttpRequest, batch_id: int | None = None) -> HttpResponse:
    lead, batch = require_lead(request), _batch(batch_id)
    if request.method == "POST":
        if uncover := UNCOVER.get(request.POST.get("show", "")):
            uncover(batch, lead)
        return redirect(request.get_full_path())
    order = asked if (asked := request.GET.get("order", "")) in tasks.ORDERS else "task"
    rows = tasks.rows(batch, lead, order)
    page = Paginator(rows, PAGE).get_page(request.GET.get("page"))
    tasks.describe(list(page), batch, lead)
    context = {
        "batch": batch,
        "page": page,
        "order": order,
        "covered": sum(row.covered for row in rows),
        "unread": tasks.unread_comments(batch, lead).count(),
    }
    return render(request, "batches/dashboard_tasks.html", context)


def _batch(batch_id: int | None) -> Batch | None:
    return None if batch_id is None else get_object_or_404(Batch, pk=batch_id)
