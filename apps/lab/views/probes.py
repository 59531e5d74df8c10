"""Making a submission a task's reference, or a probe for other tasks."""

from dataclasses import asdict
from uuid import UUID

from django.contrib import messages
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from apps.accounts.access import require_lead
from apps.grading.models import Submission
from apps.jobs.errors import Failure
from apps.lab.access import lab_view, opened_task
from apps.lab.auditing import references, saving
from apps.lab.auditing.forms import ProbeForm
from apps.lab.models import SavedProbe


@require_POST
@lab_view
def make_reference(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    submission = get_object_or_404(Submission, pk=submission_id)
    opened_task(request, submission.task_id)
    try:
        references.choose(submission, require_lead(request))
        messages.success(request, "This attempt is now the reference. Audit the task to prove it.")
    except Failure as refusal:
        messages.error(request, str(refusal))
    return redirect("lab:task_audit", submission.task_id)


@require_POST
@lab_view
def withdraw_reference(request: HttpRequest, task_id: str) -> HttpResponse:
    references.withdraw(opened_task(request, task_id), require_lead(request))
    return redirect("lab:task_audit", task_id)


@require_http_methods(["GET", "HEAD", "POST"])
@lab_view
def save_probe(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    """Until the probe has a name, this shows what it would do."""
    submission = get_object_or_404(Submission, pk=submission_id)
    task, problem = opened_task(request, submission.task_id), ""
    if "name" in request.POST:
        form = ProbeForm(task, request.POST)
        if form.is_valid():
            try:
                with transaction.atomic():
                    probe = SavedProbe.objects.create(
                        **form.cleaned_data,
                        family=task.family,
                        source=submission,
                        author=require_lead(request),
                    )
            except IntegrityError:
                form.add_error("name", "Somebody has just taken this name. Choose another.")
            else:
                messages.success(request, f"Saved {probe}. Every new audit of this family's tasks tries it.")
                return redirect(f"{reverse('lab:audit_new')}?family={task.family}")
    else:
        try:
            initial = asdict(saving.work_of(submission))
        except Failure as failure:
            initial, problem = {"answer": submission.answer}, str(failure)
        form = ProbeForm(task, initial=initial)
    context = {"task": task, "submission": submission, "form": form, "problem": problem}
    return render(request, "lab/auditing/save_probe.html", context)


@require_safe
@lab_view
def probe(request: HttpRequest, probe_id: int) -> HttpResponse:
    """It holds somebody's work on the task that it came from."""
    saved = get_object_or_404(SavedProbe, pk=probe_id)
    context = {"probe": saved, "task": opened_task(request, saved.source.task_id)}
    return render(request, "lab/auditing/probe.html", context)


@require_POST
@lab_view
def retire_probe(request: HttpRequest, probe_id: int) -> HttpResponse:
    saved = get_object_or_404(SavedProbe, pk=probe_id)
    saved.retired_at = None if "restore" in request.POST else timezone.now()
    saved.save(update_fields=["retired_at"])
    return redirect(f"{reverse('lab:audits')}#probes")
