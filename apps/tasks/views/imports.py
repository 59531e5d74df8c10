"""Starting an import, following it, and reading its report. Leads only: these name the server's folders."""

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from apps.accounts.access import require_lead
from apps.jobs.models import Job
from apps.jobs.queue import enqueue
from apps.tasks.forms import HubForm, PathForm
from apps.tasks.jobs import IMPORT
from apps.tasks.models import Family, Import
from apps.tasks.report import MAX_LISTED, Report

RECENT = 20


def imports(request: HttpRequest) -> HttpResponse:
    lead = require_lead(request)
    jobs = Job.objects.filter(kind=IMPORT).order_by("-created_at")
    job = jobs.first()
    last = job.arguments if job else {}
    hub = HubForm(request.POST if "revision" in request.POST else None, initial=last)
    path = PathForm(request.POST if "path" in request.POST else None, initial=last)
    if form := next((each for each in (hub, path) if each.is_valid()), None):
        with transaction.atomic():
            if jobs.filter(state__in=Job.OPEN).exists():
                messages.warning(request, "An import is already running. Wait for it, or cancel it.")
            else:
                enqueue(IMPORT, owner=lead, **form.cleaned_data)
        return redirect("tasks:imports")
    recent = Import.objects.filter(is_sample=False).order_by("-pk")[:RECENT]
    records = [(each, Report.model_validate(each.report)) for each in recent]
    # The job's outcome is old news once a later import has been made from the command line.
    if job and job.finished_at and records and records[0][0].created_at > job.finished_at:
        job = None
    context = {"hub_form": hub, "path_form": path, "job": job, "records": records}
    return render(request, "tasks/imports.html", {**context, "is_team": settings.MIMO_TEAM})


def report(request: HttpRequest, import_id: int) -> HttpResponse:
    require_lead(request)
    record = get_object_or_404(Import, pk=import_id)
    result = Report.model_validate(record.report)
    context = {
        "record": record,
        "report": result,
        "families": [(family, result.families[family]) for family in Family if result.families[family]],
        "changes": record.changes.select_related("task")[:MAX_LISTED],
        "change_count": record.changes.count(),
    }
    return render(request, "tasks/import_report.html", context)
