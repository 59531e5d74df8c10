"""Storing a submission, and asking for its grade."""

from apps.accounts.models import User
from apps.grading.models import Submission
from apps.jobs.models import Job
from apps.jobs.queue import enqueue
from apps.sandboxes.models import Snapshot
from apps.tasks.models import TaskFolder, TaskRevision


def store(
    revision: TaskRevision,
    origin: str,
    author: User | None,
    author_name: str,
    *,
    snapshot: Snapshot | None = None,
    answer: str = "",
    folder: TaskFolder | None = None,
) -> Submission:
    """A `folder` is for an answer that comes without a snapshot."""
    return Submission.objects.create(
        task_id=revision.task_id,
        revision=revision,
        origin=origin,
        author=author,
        author_name=author_name,
        answer=answer,
        snapshot=snapshot,
        folder=snapshot.sandbox.folder if snapshot else folder,
        base_digest=snapshot.base.digest if snapshot else "",
    )


def request_grade(submission: Submission, owner: User | None = None) -> Job:
    """Every request gives a new grade. An `owner` may cancel it."""
    return enqueue("grade", owner=owner, submission=str(submission.pk))
