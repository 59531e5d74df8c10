from uuid import UUID

from django.contrib import messages
from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from apps.accounts.access import require_lead
from apps.batching import batched
from apps.jobs.errors import Failure
from apps.jobs.models import Job
from apps.jobs.queue import enqueue
from apps.lab.access import lab_view
from apps.lab.health.exporting import choosing, exclusion_list
from apps.lab.health.exporting.jobs import EXPORT, file_of
from apps.paths import attachment
from apps.reviews import seeing
from apps.tasks import decisions, exclusions
from apps.tasks.models import Decision, Standing, Task

NAMED = 20  # mended tasks on the page


@lab_view
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    job = Job.objects.filter(kind=EXPORT).select_related("owner").order_by("-created_at").first()
    if request.method == "POST":
        if not (job and job.is_open):
            enqueue(EXPORT, owner=require_lead(request))
        return redirect("lab:export")
    context = {
        "job": job,
        "is_outdated": job is not None and choosing.changed_since(job.created_at),
        "mended": choosing.mended().count(),
        "named": choosing.mended().order_by("pk").values_list("pk", flat=True)[:NAMED],
        "excluded": Task.objects.filter(standing=Standing.EXCLUDED).count(),
        "dropped": _dropped().count(),
    }
    return render(request, "lab/health/export.html", context)


@lab_view
@require_POST
def excluded(request: HttpRequest) -> HttpResponse:
    try:
        text = exclusion_list.text()
    except Failure as failure:
        messages.error(request, str(failure))
        return redirect("lab:export")
    seeing.expose_all(require_lead(request), _dropped(), "Exported the exclusions")
    return HttpResponse(text, "text/plain; charset=utf-8", headers=attachment(exclusions.FILE_NAME))


@lab_view
@require_POST
def download(request: HttpRequest, job_id: UUID) -> HttpResponseBase:
    job = get_object_or_404(Job, pk=job_id, kind=EXPORT, state=Job.State.DONE)
    if not job.result or not default_storage.exists(file_of(job)):
        messages.error(request, "That export is no longer kept. Take the latest, or make a new one.")
        return redirect("lab:export")
    lead, ids = require_lead(request), job.result["tasks"]
    for some in batched(ids, seeing.AT_ONCE):
        tasks = Task.objects.filter(pk__in=some)
        seeing.expose_all(lead, tasks, "Exported the mended tasks")
    seeing.expose_all(lead, _dropped(), "Exported the exclusions")
    name = f"mended-tasks-{job.created_at:%Y-%m-%d-%H%M}.zip"
    return FileResponse(
        default_storage.open(file_of(job)), as_attachment=True, filename=name, content_type="application/zip"
    )


def _dropped() -> QuerySet[Task]:
    return Task.objects.filter(pk__in=decisions.in_force().filter(kind=Decision.Kind.DROPPED).values("task"))
