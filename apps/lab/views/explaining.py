from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from apps.grading.models import Grade
from apps.lab.access import lab_view, opened_submission, opened_task


@require_safe
@lab_view
def task(request: HttpRequest, task_id: str) -> HttpResponse:
    return render(request, "lab/task_page.html", {"task": opened_task(request, task_id)})


@require_safe
@lab_view
def grade(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Grade, pk=pk)
    submission = opened_submission(request, found.submission)
    context = {"grade": found, "submission": submission, "task": submission.task}
    return render(request, "lab/grade.html", context)
