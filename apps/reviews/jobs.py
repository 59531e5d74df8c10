"""What reviews do when a grade comes in, a rubric changes, or a queue wants more or fewer reviewers."""

from typing import Any

from django.dispatch import receiver

from apps.grading.grades import graded
from apps.grading.models import Grade, Submission
from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.jobs.queue import handler
from apps.reviews import panel, queues, rescoring, retiring
from apps.reviews.batches import jobs  # noqa: F401 (declares its job and its receiver)
from apps.reviews.models import Queue
from apps.tasks.amendments import promoted
from apps.tasks.models import Promotion, TaskRevision


@handler("recount_queue", "grading")
def recount_queue(job: Job, progress: Progress) -> None:
    queues.recount(Queue.objects.get(pk=job.arguments["queue"]), progress)


@receiver(graded)
def follow_regrade(grade: Grade, **signal: Any) -> None:
    """Votes outlive a regrade: they are set against its verdicts, and applied to it."""
    if grade.kind != Grade.Kind.OFFICIAL or grade.based_on_id:
        return
    _follow(grade.submission)


@receiver(promoted)
def follow_promotion(promotion: Promotion, **signal: Any) -> None:
    """Votes go stale, or count again, without waiting for a regrade."""
    reviewed = Submission.objects.filter(revision=promotion.revision, review_items__isnull=False)
    retiring.retire(TaskRevision.objects.get(pk=promotion.revision_id))
    for submission in reviewed.exclude(folder=None).distinct():
        _follow(submission)


def _follow(submission: Submission) -> None:
    if items := list(submission.review_items.select_for_update()):
        verdicts = {verdict.key: verdict for verdict in queues.judged(submission)}
        for item in items:
            latest = verdicts.get((item.item_id, item.item_hash))
            item.verdict, item.stale = latest or item.verdict, latest is None
            panel.refresh(item)
        rescoring.apply_votes(submission)
