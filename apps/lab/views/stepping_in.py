"""Debugging shells, and new episodes from a submission."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from apps.accounts.access import require_lead
from apps.episodes import continuing, lifecycle
from apps.episodes.models import Episode, Purpose, State
from apps.episodes.status import status_of
from apps.grading.models import Grade, Submission
from apps.jobs.errors import Failure
from apps.lab.access import lab_view, opened_submission
from apps.lab.stepping_in import kit, shells

SHELLS_PER_PAGE = 50


@require_POST
@lab_view
def debug(request: HttpRequest, grade_id: int) -> HttpResponse:
    grade = get_object_or_404(Grade, pk=grade_id)
    opened_submission(request, grade.submission)
    try:
        return redirect("lab:shell", shells.open_shell(grade, require_lead(request)).pk)
    except Failure as failure:
        messages.error(request, str(failure))
        return redirect("lab:grade", grade.pk)


@require_POST
@lab_view
def restart_from(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    submission = opened_submission(request, get_object_or_404(Submission, pk=submission_id))
    purpose = request.POST.get("purpose", Purpose.DEBUGGING)
    try:
        return redirect(continuing.start(submission, require_lead(request), purpose))
    except Failure as failure:
        messages.error(request, str(failure))
        grade = submission.grade
        return redirect("lab:grade", grade.pk) if grade else redirect("lab:task", submission.task_id)


@require_safe
@lab_view
def shell(request: HttpRequest, shell_id: UUID) -> HttpResponse:
    episode = _own(request, shell_id)
    if episode.state == State.FAILED:
        messages.error(request, f"The shell did not start. {episode.reason}")
    if not episode.is_open:
        return redirect("lab:grade", episode.debugged_id)
    context = {"episode": episode, "grade": episode.debugged, "status": status_of(episode)}
    return render(request, "lab/stepping_in/shell.html", context)


@require_safe
@lab_view
def guide(request: HttpRequest, shell_id: UUID) -> HttpResponse:
    """The page asks until there is one."""
    episode = _own(request, shell_id)
    if (briefing := shells.briefing_of(episode)) is None or episode.debugged is None:
        return HttpResponse(status=204)
    verdicts = {verdict.item_id: verdict for verdict in episode.debugged.verdicts.all()}
    context = {
        **briefing,
        "rules": [{**rule, "verdict": verdicts.get(rule["id"])} for rule in briefing["rules"]],
        "grade": episode.debugged,
        "kit": kit.FOLDER,
    }
    return render(request, shells.ROOMS[episode.task.family].guide, context)


@require_safe
@lab_view
def shell_list(request: HttpRequest) -> HttpResponse:
    own = require_lead(request).shells.filter(ended_at=None).select_related("task", "debugged__submission")
    page = Paginator(own, SHELLS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "lab/stepping_in/shells.html", {"page": page})


@require_POST
@lab_view
def close(request: HttpRequest, shell_id: UUID) -> HttpResponse:
    if (episode := _own(request, shell_id)).is_open:
        lifecycle.give_up(episode)
    return redirect("lab:shells")


def _own(request: HttpRequest, shell_id: UUID) -> Episode:
    return get_object_or_404(require_lead(request).shells, pk=shell_id)
