"""Asking for a grade of a submission that has no reward."""

from django.db import transaction
from django.db.models import Q

from apps.accounts.models import User
from apps.grading import submissions
from apps.grading.graders import endpoints
from apps.grading.models import Grade, Submission
from apps.jobs import queue
from apps.jobs.models import Job


def open_job(submission: Submission) -> Job | None:
    jobs = Job.objects.filter(kind="grade", state__in=Job.OPEN, arguments__submission=str(submission.pk))
    official = ~Q(arguments__has_key="grade_kind") | Q(arguments__grade_kind=Grade.Kind.OFFICIAL)
    return jobs.filter(official).order_by("created_at").first()


def could_help(grade: Grade | None) -> bool:
    """Never where there is a reward, so that a flaky test cannot be rolled until it passes."""
    if grade is None or grade.status == Grade.Status.FAULT:
        return True
    return grade.status == Grade.Status.PENDING and endpoints.configured() is not None


@transaction.atomic
def request(submission: Submission, owner: User | None = None) -> Job | None:
    """The job that is grading it, a new one, or none if grading again would not help."""
    current = Submission.objects.select_for_update().get(pk=submission.pk)
    if job := open_job(current):
        queue.hurry(job)
        return job
    return submissions.request_grade(current, owner) if could_help(current.grade) else None
