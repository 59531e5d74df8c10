"""Uploading models' answers, following the import, and reading its report."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from apps.accounts.access import require_lead
from apps.api.importing import reading, uploads
from apps.api.importing.report import Report
from apps.api.models import AnswerImport
from apps.grading.graders import endpoints
from apps.jobs.errors import Failure

PER_PAGE = 20
RECORDS = AnswerImport.objects.filter(trajectoryimport=None)


@require_http_methods(["GET", "HEAD", "POST"])
def upload(request: HttpRequest) -> HttpResponse:
    lead, error = require_lead(request), ""
    if request.method == "POST":
        try:
            return redirect(uploads.begin(request.FILES.getlist("files"), lead))
        except Failure as failure:
            error = str(failure)
    records = RECORDS.select_related("job", "author").order_by("-pk")
    page = Paginator(records, PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "error": error,
        "limits": reading.LIMITS,
        "has_judge": endpoints.configured() is not None,
        "page": page,
        "records": [(record, Report.model_validate(record.report)) for record in page],
    }
    return render(request, "submissions/import.html", context, status=400 if error else 200)


@require_http_methods(["GET", "HEAD", "POST"])
def report(request: HttpRequest, import_id: int) -> HttpResponse:
    lead = require_lead(request)
    record = get_object_or_404(RECORDS, pk=import_id)
    if request.method == "POST":
        try:
            uploads.run_again(record, lead)
        except Failure as failure:
            messages.error(request, str(failure))
        return redirect(record)
    context = {"record": record, "job": record.job, "report": Report.model_validate(record.report)}
    return render(request, "submissions/import_report.html", context)
