from typing import Any

from django.dispatch import receiver

from apps.grading import grades, versions
from apps.grading.graders.outcome import Outcome
from apps.grading.models import GraderVersion, Submission
from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.jobs.queue import failed, handler
from apps.sandboxes import placement
from apps.tasks.models import Amendment


def _engine(job: Job) -> str:
    submission = _submission(job)
    if submission.snapshot:
        return placement.for_snapshot(submission.snapshot)
    return placement.some_engine() if submission.folder_id else ""


@handler("grade", "grading", _engine, patient=True)
def grade(job: Job, progress: Progress) -> None:
    submission, only = _submission(job), job.arguments.get("only", ())
    like = submission.grades.filter(pk=job.arguments["like"]).first() if only else None
    grades.run_grader(job, submission, progress, _terms(job), only, like)


@receiver(failed)
def record_fault(job: Job, **signal: Any) -> None:
    """However a grading job ends, short of being cancelled, its submission hears of it."""
    if job.kind == "grade" and job.state == Job.State.FAILED:
        submission = _submission(job)
        terms = _terms(job) or versions.official(submission)
        grades.record(job, submission, terms, Outcome("fault", job.error), [])


def _terms(job: Job) -> versions.Terms | None:
    """None stands for those in force when the job runs."""
    if "version" not in job.arguments:
        return None
    version = GraderVersion.objects.get(pk=job.arguments["version"])
    amendment = Amendment.objects.filter(pk=job.arguments["amendment"]).first()
    return versions.Terms(version, amendment, job.arguments["grade_kind"])


def _submission(job: Job) -> Submission:
    return Submission.objects.get(pk=job.arguments["submission"])
