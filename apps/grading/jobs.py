from typing import Any

from django.dispatch import receiver

from apps.grading import grades, versions
from apps.grading.graders.outcome import Outcome
from apps.grading.models import Submission
from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.jobs.queue import failed, handler


@handler("grade", "grading")
def grade(job: Job, progress: Progress) -> None:
    grades.run_grader(job, _submission(job), progress)


@receiver(failed)
def record_fault(job: Job, **signal: Any) -> None:
    """However a grading job ends, short of being cancelled, its submission hears of it."""
    if job.kind == "grade" and job.state == Job.State.FAILED:
        submission = _submission(job)
        grades.record(job, submission, versions.official(submission), Outcome("fault", job.error), [])


def _submission(job: Job) -> Submission:
    return Submission.objects.get(pk=job.arguments["submission"])
