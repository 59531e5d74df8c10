"""Storing a submission, and asking for its grade."""

from collections.abc import Collection
from typing import Any

from apps.accounts.models import User
from apps.grading.models import Grade, Submission
from apps.grading.versions import Terms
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


def request_grade(
    submission: Submission,
    owner: User | None = None,
    *,
    terms: Terms | None = None,
    only: Collection[str] = (),
    like: Grade | None = None,
) -> Job:
    """Every request gives a new grade. An `owner` may cancel it. The rest is as for `grades.run_grader`."""
    arguments: dict[str, Any] = {"submission": str(submission.pk)}
    if terms:
        amendment = terms.amendment and terms.amendment.pk
        arguments |= {"version": terms.version.pk, "amendment": amendment, "grade_kind": terms.kind}
    if only:
        arguments |= {"only": list(only), "like": like and like.pk}
    return enqueue("grade", owner=owner, **arguments)
