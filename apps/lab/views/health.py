"""The ranking names no rubric item and gives no reason, so it exposes nobody. A task's own page does."""

from collections.abc import Callable, Sequence
from itertools import islice

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from apps.accounts.access import require_lead
from apps.jobs.errors import Failure
from apps.lab.access import lab_view, opened_task
from apps.lab.health import deciding, evidence, filtering, ranking, signals
from apps.lab.models import TaskAudit
from apps.tasks import amendments, search
from apps.tasks.models import Standing, Task

PAGE_SIZE = 50
FORM = {"verbs": deciding.VERBS, "most": deciding.MAX_REASON}


@lab_view
@require_http_methods(["GET", "HEAD", "POST"])
def home(request: HttpRequest) -> HttpResponse:
    text, chosen = request.GET.get("q", "").strip(), filtering.chosen_in(request.GET)
    present = Task.objects.exclude(standing=Standing.DROPPED)
    rows = ranking.rank(_found(text) if text else present, require_lead(request))
    listed, ticked = filtering.narrowed(rows, chosen), request.POST.getlist("task")
    form = deciding.DecisionForm(request.POST if request.method == "POST" else None)
    everything = request.POST.get("all")
    if _decided(request, form, lambda: deciding.all_of(listed, everything) if everything else ticked):
        return redirect(request.get_full_path())
    page = Paginator(range(len(listed)), PAGE_SIZE).get_page(request.GET.get("page"))
    context = FORM | {
        "form": form,
        "text": text,
        "ticked": ticked,
        "page": page,
        "rows": ranking.describe(islice(listed, (page.number - 1) * PAGE_SIZE, page.end_index())),
        "facets": filtering.options(rows, request.GET),
        "is_plain": not text and chosen == filtering.chosen_in(QueryDict()),
        "rules": signals.RULES.values(),
        "most_points": signals.MOST_POINTS,
        **_coverage(),
    }
    return render(request, "lab/health/home.html", context, status=400 if form.errors else 200)


@lab_view
@require_http_methods(["GET", "HEAD", "POST"])
def decide(request: HttpRequest, task_id: str) -> HttpResponse:
    lead, task = require_lead(request), opened_task(request, task_id)
    form = deciding.DecisionForm(request.POST if request.method == "POST" else None)
    if _decided(request, form, lambda: [task.pk]):
        return redirect("lab:decide", task.pk)
    (shown,) = ranking.describe(ranking.rank(Task.objects.filter(pk=task.pk), lead))
    context = FORM | {
        "form": form,
        "task": task,
        "shown": shown,
        "evidence": evidence.show(task, lead),
        "history": task.decisions.select_related("author").order_by("-pk"),
        "amendment": amendments.in_force(task.revision),
    }
    return render(request, "lab/health/decide.html", context, status=400 if form.errors else 200)


def _coverage() -> dict[str, int]:
    """Few tasks have left the dataset, so they are counted and subtracted."""
    audited = TaskAudit.objects.filter(is_latest=True)
    has_audit = Exists(audited.filter(task=OuterRef("pk")))
    gone = Task.objects.filter(standing=Standing.DROPPED).aggregate(
        tasks=Count("pk"), audited=Count("pk", filter=has_audit)
    )
    return {"tasks": Task.objects.count() - gone["tasks"], "audited": audited.count() - gone["audited"]}


def _found(text: str) -> QuerySet[Task]:
    """A whole id finds that task alone: as words it would also match others, which may rank higher."""
    named = Task.objects.filter(pk__iexact=text)
    return named if named.exists() else Task.objects.filter(search.matching(text))


def _decided(
    request: HttpRequest, form: deciding.DecisionForm, task_ids: Callable[[], Sequence[str]]
) -> bool:
    if not form.is_valid():
        return False
    kind, reason = form.cleaned_data["kind"], form.cleaned_data["reason"]
    try:
        ids = task_ids()
        remarks = deciding.decide(ids, kind, reason, require_lead(request))
    except (deciding.Refused, Failure) as refusal:
        form.add_error(None, str(refusal))
        return False
    what = f"{ids[0]} is" if len(set(ids)) == 1 else f"{len(set(ids)):,} tasks are"
    messages.success(request, " ".join([f"{what} {kind}.", *remarks]))
    return True
