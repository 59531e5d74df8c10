"""The lab is for leads, and shows nothing of a task until they have chosen to be exposed to it."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render

from apps.accounts.access import require_lead
from apps.grading.models import Submission
from apps.reviews import voting
from apps.tasks.models import Exposure, Task

REASON = "Opened the task in the lab"
View = Callable[..., HttpResponseBase]


class NotOpened(Exception):
    def __init__(self, task: Task) -> None:
        self.task = task


def lab_view(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        require_lead(request)
        try:
            return view(request, *args, **kwargs)
        except NotOpened as closed:
            reading = request.method == "GET" and not request.headers.get("HX-Request")
            context = {"task": closed.task, "next": request.get_full_path() if reading else ""}
            return render(request, "lab/confirm.html", context, status=200 if reading else 403)

    return guarded


def is_open(request: HttpRequest, task: Task) -> bool:
    return Exposure.objects.filter(user=require_lead(request), task=task, reason=REASON).exists()


def opened_task(request: HttpRequest, task_id: str) -> Task:
    task = get_object_or_404(Task, pk=task_id)
    if not is_open(request, task):
        raise NotOpened(task)
    return task


def opened_submission(request: HttpRequest, submission: Submission) -> Submission:
    """For a page that shows its verdicts, after which a vote on them is not blind."""
    opened_task(request, submission.task_id)
    voting.note_sighting(require_lead(request), submission)
    return submission
