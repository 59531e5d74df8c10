"""Testing a version of the judge against people's votes."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from apps.accounts.access import require_lead
from apps.families import FAMILIES
from apps.grading import versions
from apps.grading.graders import endpoints
from apps.lab.access import lab_view, opened_submission
from apps.lab.models.trying import Look, Reading, Run
from apps.lab.trying import showing, tuning, tuning_figures
from apps.lab.trying.calls import JUDGED
from apps.lab.trying.forms import TuneForm
from apps.lab.views.trying import PAGE_SIZE, RUNS
from apps.reviews.agreement.figures import FEW

TESTS = RUNS.filter(kind=Run.Kind.TUNING)
VIEWS = {"changed": "Mended or broken", **tuning_figures.OUTCOMES, "wavers": "Flips on repeat"}


@lab_view
def tune(request: HttpRequest) -> HttpResponse:
    is_post, has_judge = request.method == "POST", endpoints.configured() is not None
    in_force = [versions.current(family) for family in JUDGED]
    form = TuneForm(request.POST if is_post else {"version": in_force[0].pk, **request.GET.dict()})
    plan = form.plan() if form.is_valid() else None
    if is_post and has_judge and plan and plan.readings and request.POST.get("shown") == plan.token:
        return redirect(
            tuning.start(form.cleaned_data["version"], plan, form.words(plan), require_lead(request))
        )
    page = Paginator(TESTS.all(), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "form": form,
        "plan": plan,
        "has_judge": has_judge,
        "recounted": is_post and has_judge and plan,
        "page": page,
    }
    return render(request, "lab/trying/tune.html", context)


@lab_view
def result(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(TESTS, pk=pk)
    scores = tuning_figures.scores_of(run, held_out=False)
    groups = {name: [row for row in scores if name in row.views] for name in VIEWS}
    show = wanted if (wanted := request.GET.get("show", "")) in VIEWS else "changed"
    page = Paginator(groups[show], PAGE_SIZE).get_page(request.GET.get("page"))
    readings = run.readings.select_related("item__submission__task", "item__verdict").in_bulk(
        [row.pk for row in page]
    )
    is_post = request.method == "POST"
    closed = showing.unopened(
        require_lead(request), [each.item.submission for each in readings.values()], is_post
    )
    if is_post:
        return redirect(request.get_full_path())
    look = Look.objects.filter(run=run).select_related("user").first()
    held_out = tuning_figures.scores_of(run, held_out=True) if look else None
    context = {
        "run": run,
        "scored": FAMILIES[run.family].scored,
        "in_force": versions.current(run.family) == run.version,
        "left": run.readings.filter(done=False).count(),
        "tuning": {"items": len(scores), "figures": tuning_figures.figures_of(run, scores)},
        "held_out": {
            "items": run.readings.filter(held_out=True).count(),
            "figures": held_out and tuning_figures.figures_of(run, held_out),
        },
        "look": look,
        "looks": Look.objects.filter(run__family=run.family).count(),
        "few": FEW,
        "tabs": [(name, label, len(groups[name])) for name, label in VIEWS.items()],
        "show": show,
        "page": page,
        "closed": closed,
        "rows": [(readings[row.pk], row.outcome, VIEWS[row.outcome]) for row in page],
    }
    return render(request, "lab/trying/tuning.html", context)


@lab_view
@require_POST
def look(request: HttpRequest, pk: int) -> HttpResponse:
    """Only once it is complete: figures that grew item by item would give each item away."""
    run = get_object_or_404(TESTS, pk=pk)
    if run.readings.filter(held_out=True).exists() and not run.readings.filter(done=False).exists():
        Look.objects.get_or_create({"user": require_lead(request)}, run=run)
    return redirect(run)


@lab_view
@require_safe
def reading(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Reading, pk=pk, held_out=False)
    opened_submission(request, found.item.submission)
    sent = found.exchanges[0]["request"] if found.exchanges else {}
    return render(request, "lab/trying/reading.html", {"reading": found, "sent": sent})
