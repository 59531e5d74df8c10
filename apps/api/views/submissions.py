"""Anybody's submissions, for reviewers and leads. Opening one is a deliberate, logged act."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from apps.accounts.access import require_lead, require_reviewer
from apps.accounts.models import User
from apps.api import listing, regrading
from apps.families import support_for
from apps.grading.models import Grade, Submission
from apps.reviews import seeing, voting
from apps.tasks.exposure import expose, is_exposed

PER_PAGE = 50


@require_http_methods(["GET", "HEAD", "POST"])
def submission_list(request: HttpRequest) -> HttpResponse:
    user = require_reviewer(request)
    filters = listing.Filters(request.GET, user)
    if request.method == "POST":
        seeing.note_sightings(require_lead(request), filters.covered())
        return redirect(request.get_full_path())
    grades = Grade.objects.only("submission", "kind", "based_on", "status", "reward")
    found = filters.submissions().defer("answer").prefetch_related("task", Prefetch("grades", grades))
    page = Paginator(found, PER_PAGE).get_page(request.GET.get("page"))
    covered = filters.covered().count() if user.is_lead else 0
    return render(request, "submissions/list.html", {"filters": filters, "page": page, "covered": covered})


@require_safe
def detail(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    user, submission = require_reviewer(request), get_object_or_404(Submission, pk=submission_id)
    grade = submission.grade
    judged = grade is not None and any(verdict.is_judged for verdict in grade.verdicts.all())
    context = {
        "submission": submission,
        "family": support_for(submission.task),
        "can_review": judged and voting.may_review(user, submission),
    }
    if not _is_open_to(user, submission):
        return render(request, "submissions/confirm.html", context)
    return render(request, "submissions/detail.html", context | _contents(user, submission))


@require_POST
def reveal(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    user, submission = require_reviewer(request), get_object_or_404(Submission, pk=submission_id)
    with transaction.atomic():
        if not _is_open_to(user, submission):
            expose(user, submission.task, f"Opened a submission by {submission.author_name}")
            voting.note_sighting(user, submission)
    return redirect("api:submission", submission.pk)


@require_POST
def regrade(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    submission = opened(request, submission_id)
    if regrading.request(submission, require_reviewer(request)) is None:
        messages.warning(
            request, "Grading again would change nothing: it is for a fault, or a missing verdict."
        )
    return redirect("api:submission", submission.pk)


def opened(request: HttpRequest, submission_id: UUID) -> Submission:
    user, submission = require_reviewer(request), get_object_or_404(Submission, pk=submission_id)
    if not _is_open_to(user, submission):
        raise PermissionDenied("Open the submission from its page first.")
    return submission


def _is_open_to(user: User, submission: Submission) -> bool:
    return submission.sightings.filter(user=user, item_id="").exists() and is_exposed(user, submission.task)


def _contents(user: User, submission: Submission) -> dict[str, Any]:
    job = regrading.open_job(submission)  # before the grades, so that one which lands meanwhile is not missed
    grades = (
        submission.grades.exclude(kind=Grade.Kind.DRAFT)
        .select_related("grader_version", "effects")
        .prefetch_related("steps", "verdicts__exchanges", "verdicts__reused_from__exchanges")
    )
    grade = submission.grade
    return {
        "grade": grade,
        "verdicts": grade.verdicts.all() if grade else [],
        "reviewed": submission.reviewed_grade,
        "grades": sorted(grades, key=lambda each: (each != grade, -each.pk)),
        "job": job,
        "follows_job": job and job.owner_id and (user.is_lead or job.owner_id == user.pk),
        "can_regrade": regrading.could_help(grade),
        "episode": submission.episodes.first(),
        "changes": submission.snapshot.changes() if submission.snapshot else None,
    }
