"""Running one grade again, whole or one item of it."""

from urllib.parse import urlencode
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from apps.accounts.access import require_lead
from apps.grading import submissions
from apps.grading.models import Grade
from apps.jobs.models import Job
from apps.lab.access import lab_view, opened_submission
from apps.lab.trying import reruns


@lab_view
@require_POST
def rerun(request: HttpRequest, pk: int) -> HttpResponse:
    grade = _grade(request, pk)
    chosen = reruns.offered(grade).get(request.POST.get("terms", ""))
    items = {str(verdict): [id] for verdict, id in grade.verdicts.values_list("pk", "item_id")}
    only = (items | {"": []}).get(request.POST.get("verdict", ""))
    if chosen is None or only is None:
        messages.error(request, "That choice is no longer on offer. Choose again.")
        return redirect("lab:grade", pk)
    job = submissions.request_grade(
        grade.submission, require_lead(request), terms=chosen[1], only=only, like=grade
    )
    return redirect("lab:rerunning", pk, job.pk)


@lab_view
@require_safe
def rerunning(request: HttpRequest, pk: int, job_id: UUID) -> HttpResponse:
    grade = _grade(request, pk)
    job = get_object_or_404(Job, pk=job_id, kind="grade", arguments__submission=str(grade.submission_id))
    if result := Grade.objects.filter(job=job).first():
        return redirect(f"{reverse('lab:compare')}?{urlencode({'a': pk, 'b': result.pk})}")
    return render(
        request, "lab/trying/rerunning.html", {"grade": grade, "task": grade.submission.task, "job": job}
    )


def _grade(request: HttpRequest, pk: int) -> Grade:
    grade = get_object_or_404(Grade.objects.select_related("submission__task"), pk=pk)
    opened_submission(request, grade.submission)
    return grade
