"""A batch's background work, and what its claims do when an episode changes."""

from typing import Any
from uuid import UUID

from django.dispatch import receiver

from apps.episodes.transitions import changed
from apps.families import set_up_of
from apps.jobs import queue
from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.reviews.batches import claims
from apps.sandboxes import bases, placement
from apps.sandboxes.limits import limits_for
from apps.sandboxes.preparation import prepare
from apps.tasks import folders
from apps.tasks.models import Task
from apps.tasks.specs import SandboxSpec


def _engine(job: Job) -> str:
    spec = Task.objects.get(pk=job.arguments["task"]).revision.spec
    assert isinstance(spec, SandboxSpec)
    return placement.for_image(spec.image)


@queue.handler("prepare_task", "background", _engine)
def prepare_task(job: Job, progress: Progress) -> str:
    """All that a start needs but the container, so it takes no place under the cap on sandboxes."""
    task = Task.objects.get(pk=job.arguments["task"])
    spec, set_up = task.revision.spec, set_up_of(task)
    assert isinstance(spec, SandboxSpec)
    folder = folders.obtain(task, progress) if set_up.systems else None
    return prepare(bases.obtain(spec.image, progress), set_up, spec.cwd, limits_for(spec), progress, folder)


@receiver(changed)
def follow_episode(episode_id: UUID, **signal: Any) -> None:
    claims.follow(episode_id)
