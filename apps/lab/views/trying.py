"""Runs over stored submissions."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import BigIntegerField, F, OrderBy
from django.db.models.functions import Abs, Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from apps.accounts.access import require_lead
from apps.grading import versions
from apps.lab.access import lab_view
from apps.lab.models.trying import Run
from apps.lab.trying import flips, planning, scope, showing
from apps.lab.trying.forms import RunForm
from apps.reviews.dashboard.people import LEAST_FOR_A_MEAN
from apps.tasks import amendments
from apps.tasks.models import Family

PAGE_SIZE = 50
RUNS = Run.objects.select_related("job", "author", "version", "amendment", "task").order_by("-pk")


@lab_view
@require_safe
def runs(request: HttpRequest) -> HttpResponse:
    page = Paginator(RUNS.exclude(kind=Run.Kind.TUNING), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "lab/trying/runs.html", {"page": page, "families": Family.values})


@lab_view
def new(request: HttpRequest) -> HttpResponse:
    is_post = request.method == "POST"
    form = RunForm(request.POST if is_post else request.GET)
    plan = form.plan() if form.is_valid() else None
    if is_post and plan and plan.chosen and request.POST.get("shown") == plan.token:
        afresh = form.cleaned_data["afresh"]
        return redirect(planning.start(form.scope, plan, form.words(plan), afresh, require_lead(request)))
    where = getattr(form, "scope", None)
    context = {
        "form": form,
        "plan": plan,
        "scope": where,
        "recounted": is_post and plan,
        "limit": scope.LIMIT,
    }
    return render(request, "lab/trying/new.html", context | {"family": where and Family(where.family).label})


@lab_view
def run(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(RUNS.exclude(kind=Run.Kind.TUNING), pk=pk)
    summary = flips.summary(found)
    # Without a judge nothing flips, and the ranges are all that there is to see.
    first = "pending" if summary["n_pending"] and not summary["compared"] else "flips"
    show = wanted if (wanted := request.GET.get("show", "")) in flips.VIEWS else first
    rows = (
        found.regrades.filter(flips.VIEWS[show][1])
        .select_related("submission__task", "before", "after")
        .defer("submission__answer", "before__breakdown", "after__breakdown")
        .order_by(*(_largest_change(name) for name in ("reward", "reward_min", "reward_max")), "pk")
    )
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    is_post = request.method == "POST"
    closed = showing.unopened(require_lead(request), [row.submission for row in page], is_post)
    if is_post:
        return redirect(request.get_full_path())
    tabs = [(name, label, summary[f"n_{name}"]) for name, (label, _) in flips.VIEWS.items()]
    context = {"run": found, "summary": summary, "tabs": tabs, "show": show, "page": page, "closed": closed}
    # The mean of one or two is as good as their rewards, which only the rows may show.
    context["shows_mean"] = summary["compared"] >= LEAST_FOR_A_MEAN
    return render(request, "lab/trying/run.html", context | _standing(found))


@lab_view
@require_POST
def resume(request: HttpRequest, pk: int) -> HttpResponse:
    return redirect(planning.proceed(get_object_or_404(Run, pk=pk), require_lead(request)))


def _largest_change(name: str) -> OrderBy:
    return Abs(F(f"after__{name}") - F(f"before__{name}")).desc(nulls_last=True)


def _standing(run: Run) -> dict[str, Any]:
    """Whether the draft is in force by now, and how many flips may be another promotion's doing."""
    done = run.regrades.exclude(change="")
    if run.amendment:
        in_force = amendments.in_force(run.amendment.revision) == run.amendment
        mixed = done.exclude(before__grader_version=F("version"))
    else:
        in_force = versions.current(run.family) == run.version
        was, now = (
            Coalesce(name, 0, output_field=BigIntegerField()) for name in ("before__amendment", "amendment")
        )
        mixed = done.alias(was=was).exclude(was=now)
    return {"in_force": in_force, "mixed": mixed.count() if run.kind == Run.Kind.DRAFT else 0}
