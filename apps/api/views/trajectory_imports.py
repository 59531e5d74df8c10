"""Uploading trajectories, following the import, and naming the tasks that it could not find."""

from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from apps.accounts.access import require_lead
from apps.api.models import TrajectoryImport
from apps.api.trajectories.importing import limits, uploads
from apps.api.trajectories.importing.report import Report
from apps.grading.graders import endpoints
from apps.jobs.errors import Failure

PER_PAGE = 20


@require_http_methods(["GET", "HEAD", "POST"])
def upload(request: HttpRequest) -> HttpResponse:
    lead, error = require_lead(request), ""
    task, grades = request.POST.get("task", ""), request.method != "POST" or "grade" in request.POST
    if request.method == "POST":
        try:
            return redirect(uploads.begin(request.FILES.getlist("files"), lead, task, grades))
        except Failure as failure:
            error = str(failure)
    records = TrajectoryImport.objects.select_related("job", "author").order_by("-pk")
    page = Paginator(records, PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "error": error,
        "task": task,
        "grades": grades,
        "limits": limits.IN_WORDS,
        "at_once": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
        "has_judge": endpoints.configured() is not None,
        "page": page,
        "records": [(record, Report.model_validate(record.report)) for record in page],
    }
    return render(request, "trajectories/import.html", context, status=400 if error else 200)


@require_http_methods(["GET", "HEAD", "POST"])
def report(request: HttpRequest, import_id: int) -> HttpResponse:
    lead, error = require_lead(request), ""
    record = get_object_or_404(TrajectoryImport, pk=import_id)
    found = Report.model_validate(record.report)
    typed = {place: request.POST.get(f"task:{place}", "") for place in found.unknown}
    if request.method == "POST":
        try:
            uploads.run_again(record, lead, typed)
            return redirect(record)
        except Failure as failure:
            error = str(failure)
    context = {"record": record, "job": record.job, "report": found, "typed": typed.items(), "error": error}
    return render(request, "trajectories/import_report.html", context, status=400 if error else 200)
