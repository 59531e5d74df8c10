"""What reviews do when a grade comes in, and when a queue wants another number of reviewers."""

from typing import Any

from django.dispatch import receiver

from apps.grading.grades import graded
from apps.grading.models import Grade
from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.jobs.queue import handler
from apps.reviews import panel, queues, rescoring
from apps.reviews.batches import jobs  # noqa: F401 (declares its job and its receiver)
from apps.reviews.models import Queue


@handler("recount_queue", "grading")
def recount_queue(job: Job, progress: Progress) -> None:
    queues.recount(Queue.objects.get(pk=job.arguments["queue"]), progress)


@receiver(graded)
def follow_regrade(grade: Grade, **signal: Any) -> None:
    """Votes outlive a regrade: they are set against its verdicts, and applied to it."""
    if grade.kind != Grade.Kind.OFFICIAL or grade.based_on_id:
        return
    if items := list(grade.submission.review_items.select_for_update()):
        verdicts = {verdict.key: verdict for verdict in grade.verdicts.all() if verdict.is_judged}
        for item in items:
            latest = verdicts.get((item.item_id, item.item_hash))
            item.verdict, item.stale = latest or item.verdict, latest is None
            panel.refresh(item)
        rescoring.apply_votes(grade.submission)
