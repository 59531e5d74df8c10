"""Starting audits, and reading what they found."""

from contextlib import suppress
from copy import copy
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from apps.accounts.access import require_lead
from apps.lab.access import lab_view, opened_task
from apps.lab.auditing import audits, estimate, listing, references, report, results
from apps.lab.auditing.forms import AuditForm
from apps.lab.models import Audit, Code, ProbeRun, SavedProbe
from apps.reviews import seeing
from apps.tasks import browsing
from apps.tasks.models import Family, Standing, Task
from apps.tasks.views.catalogue import selection_of

PAGE_SIZE = 50
EARLIER_AUDITS = 10


@require_safe
@lab_view
def audit_list(request: HttpRequest) -> HttpResponse:
    page = Paginator(Audit.objects.select_related("author", "job"), 20).get_page(request.GET.get("page"))
    probes = SavedProbe.objects.select_related("author", "source").defer("script", "answer", "source__answer")
    context = {"page": page, "rows": listing.summaries(list(page)), "probes": probes}
    return render(request, "lab/auditing/list.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@lab_view
def new(request: HttpRequest) -> HttpResponse:
    """It starts only at the cost that was last shown."""
    asked = copy(request)
    if request.method == "POST":
        asked.GET = request.POST
    selection = selection_of(asked)
    defaults = {"ids": request.GET.get("ids", ""), "repeats": audits.REPEATS, "uses_judge": True}
    form = AuditForm(request.POST or defaults)
    context: dict[str, Any] = {"form": form, "selection": selection, **_facets(selection)}
    if form.is_valid():
        tasks = form.tasks(selection)
        cost = estimate.of(tasks, form.options())
        context |= {"cost": cost, "shown": f"{cost.tasks}:{cost.judge_calls}"}
        if "start" in request.POST and cost.tasks:
            if request.POST.get("shown") == context["shown"]:
                ids = list(tasks.order_by("pk").values_list("pk", flat=True))
                title = _title(selection, form.cleaned_data["ids"])
                audit = audits.start(title, ids, form.options(), require_lead(request))
                if request.POST["start"] == "task":
                    return redirect("lab:task_audit", ids[0])
                return redirect(audit)
            context["changed"] = True
    return render(
        request, f"lab/auditing/{'cost' if request.headers.get('HX-Request') else 'new'}.html", context
    )


@require_safe
@lab_view
def detail(request: HttpRequest, audit_id: int) -> HttpResponse:
    audit = get_object_or_404(Audit.objects.select_related("job", "author"), pk=audit_id)
    show = request.GET.get("show", "")
    show = show if show in listing.GROUPS else ""
    behind = listing.probes_behind(audit, show) if show in Code.values else []
    probe = next((name for name, _ in behind if name == request.GET.get("probe")), "")
    groups = listing.groups(audit)
    context = {
        "audit": audit,
        "groups": groups,
        "group": next(group for group in groups if group.name == show),
        "behind": behind,
        "probe": probe,
        "page": Paginator(listing.rows(audit, show, probe), PAGE_SIZE).get_page(request.GET.get("page")),
        "total": groups[0].count,
        "done": groups[0].count - groups[-1].count,
        "outstanding": audits.outstanding(audit).count(),
    }
    return render(request, "lab/auditing/audit.html", context)


@require_POST
@lab_view
def cancel(request: HttpRequest, audit_id: int) -> HttpResponse:
    audits.cancel(audit := get_object_or_404(Audit, pk=audit_id))
    return redirect(audit)


@require_POST
@lab_view
def resume(request: HttpRequest, audit_id: int) -> HttpResponse:
    return redirect(audits.resume(get_object_or_404(Audit, pk=audit_id), require_lead(request)))


@require_safe
@lab_view
def task_audit(request: HttpRequest, task_id: str) -> HttpResponse:
    task = opened_task(request, task_id)
    every = results.with_staleness(task.audits.select_related("audit__job")).order_by("-pk")
    begun = every.exclude(started_at=None)
    result = None
    with suppress(ValueError, OverflowError):
        result = report.in_full(begun).filter(audit=int(request.GET.get("audit", ""))).first()
    active = every.filter(finished_at=None, audit__job__state__in=["queued", "running"]).first()
    cost = estimate.of(Task.objects.filter(pk=task.pk), audits.Options())
    context: dict[str, Any] = {
        "task": task,
        "active": active,
        "history": begun[:EARLIER_AUDITS],
        "cost": cost,
        "shown": f"{cost.tasks}:{cost.judge_calls}",
        "repeats": audits.REPEATS,
        "reference": references.chosen(task),
        "shipped": references.shipped(task) is not None,
    }
    if result := result or report.in_full(begun).first():
        context |= {
            "result": result,
            "findings": sorted(result.findings.all(), key=lambda each: Code.values.index(each.code)),
            "gone": results.gone_by(result),
            "is_doubtful": any(run.state == ProbeRun.State.DOUBTFUL for run in result.runs.all()),
        }
    seeing.note_rewards(require_lead(request), report.submissions_shown(task, result))
    return render(request, "lab/auditing/task.html", context)


def _facets(selection: browsing.Selection) -> dict[str, Any]:
    """Family and split can be changed here. The others come from the task list, and can be unticked."""
    offered = {"family": Family.choices, "split": Standing.choices}
    facets = []
    for facet in browsing.FACETS:
        chosen = selection.chosen.get(facet.name, ())
        if choices := offered.get(facet.name) or [(each, facet.labels.get(each, each)) for each in chosen]:
            facets.append((facet, [(value, label, value in chosen) for value, label in choices]))
    return {"facets": facets}


def _title(selection: browsing.Selection, ids: list[str]) -> str:
    labels = [f.labels.get(each, each) for f in browsing.FACETS for each in selection.chosen.get(f.name, ())]
    listed = ids if len(ids) <= 3 else [f"{len(ids):,} listed ids"]
    return ", ".join([*listed, *labels, *[f"“{selection.text}”"] * bool(selection.text)]) or "All tasks"
