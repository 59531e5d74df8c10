from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from apps.accounts.access import signed_in
from apps.jobs import queue
from apps.jobs.models import Job


def progress(request: HttpRequest, job_id: UUID) -> HttpResponse:
    """The bar that `jobs/progress.html` polls. The page round it reloads when the job ends."""
    job = _job(request, job_id)
    return render(request, "jobs/progress.html", {"job": job}) if job.is_open else HttpResponseClientRefresh()


@require_POST
def cancel(request: HttpRequest, job_id: UUID) -> HttpResponse:
    queue.cancel(_job(request, job_id))
    return progress(request, job_id)


def _job(request: HttpRequest, job_id: UUID) -> Job:
    """Only jobs that a person asked for have an owner; the console's own cannot be cancelled from here."""
    user = signed_in(request)
    jobs = Job.objects.filter(owner__isnull=False) if user.is_lead else Job.objects.filter(owner=user)
    return get_object_or_404(jobs, pk=job_id)
