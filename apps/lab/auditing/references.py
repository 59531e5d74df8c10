"""A task's known solution: an attempt that a lead has chosen, or the one that comes with a sample."""

from dataclasses import replace

from apps.accounts.models import User
from apps.episodes.models import Purpose
from apps.families import support_for
from apps.grading.graders.rubric.scoring import PASS
from apps.grading.models import Grade, Origin, Submission
from apps.jobs.errors import Failure
from apps.lab.auditing.bench import Work
from apps.lab.models import Reference
from apps.tasks import samples
from apps.tasks.models import Task


def chosen(task: Task) -> Submission | None:
    latest = task.references.last()
    return latest.submission if latest else None


def shipped(task: Task) -> Work | None:
    if not task.is_sample:
        return None
    work = Work(samples.reference_solution(task.pk) or "", samples.reference_answer(task.pk) or "")
    return work if work.script or work.answer else None


def objection(submission: Submission) -> str:
    """Why it cannot be the reference, if it cannot."""
    grade = submission.reviewed_grade or submission.grade
    if submission.origin != Origin.HUMAN:
        return "Only a person's attempt can be the reference."
    if submission.episodes.filter(purpose=Purpose.EXPLOIT).exists():
        return "An exploit cannot be the reference. Save it as a probe."
    if grade is None or grade.status != Grade.Status.GRADED or falls_short(grade):
        return "Only an attempt with full marks can be the reference."
    return ""


def choose(submission: Submission, author: User) -> None:
    if reason := objection(submission):
        raise Failure(reason)
    if chosen(submission.task) != submission:
        Reference.objects.create(task=submission.task, submission=submission, author=author)


def withdraw(task: Task, author: User) -> None:
    if chosen(task):
        Reference.objects.create(task=task, author=author)


def falls_short(grade: Grade) -> bool:
    """Whether full marks are out of reach, however the undecided items go.

    No piece is sure of 10 out of 10, so there it is enough to pass every check and to count as music.
    """
    support = support_for(grade.submission.task)
    if not (support.scored and grade.breakdown):
        return (grade.reward_max or 0) < PASS
    items = [replace(v.as_item(), score=1.0) if v.is_judged else v.as_item() for v in grade.verdicts.all()]
    penalised = grade.breakdown.get("penalty") not in (None, 1)
    return penalised or (support.rescore(items, grade.breakdown).reward or 0) < PASS
