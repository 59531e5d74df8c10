"""Grading a trajectory's final work as an imported answer, whose submission its episode then holds."""

from dataclasses import asdict, dataclass

from django.db import transaction

from apps.accounts.models import User
from apps.api.importing import finishing, rows
from apps.api.importing.storing import Store
from apps.api.models import ImportedAnswer, ImportedTrajectory
from apps.api.trajectories.importing import storing, work
from apps.episodes.models import Episode
from apps.grading.models import Origin
from apps.jobs.progress import Progress
from apps.jobs.queue import enqueue

GRADE = "grade_trajectory"
HANDED_OVER = "It applied the patch of an imported trajectory, whose episode holds the submission."


@dataclass(frozen=True)
class Attempt(rows.Row):
    """Two trajectories that end in the same answer are still two attempts."""

    trajectory: str

    @property
    def fingerprint(self) -> str:
        return self.trajectory


def prepare(entry: ImportedTrajectory, store: Store) -> None:
    """Store its work, under its own fingerprint. Raises Failure if it has none that the task can take."""
    episode = entry.episode
    trajectory = storing.load(episode)
    found = work.find(trajectory, episode.task)
    row = rows.row_of({"task_id": episode.task_id, "author": episode.solver_name, **asdict(found)})
    entry.answer = store.add(Attempt(**asdict(row), trajectory=entry.pk))[0]
    entry.answer_source, entry.caution = found.source, work.caution(trajectory, episode.task, found)
    entry.save(update_fields=["answer", "answer_source", "caution"])
    attach(entry)


@transaction.atomic
def attach(entry: ImportedTrajectory) -> None:
    """A patch is applied in an episode of its own, which must not count as a second attempt."""
    answer = ImportedAnswer.objects.select_for_update().get(pk=entry.pk)
    if answer.episode and not answer.episode.is_open:
        Episode.objects.filter(pk=answer.episode.pk).update(origin=Origin.PROBE)
    if answer.submission is None:
        return
    if answer.episode:
        Episode.objects.filter(pk=answer.episode.pk).update(accepted=None, reason=HANDED_OVER)
        answer.episode.submissions.clear()
    Episode.objects.filter(pk=entry.episode_id).update(accepted=answer.submission)
    entry.episode.submissions.add(answer.submission)


@transaction.atomic
def request(entry: ImportedTrajectory, user: User) -> None:
    entry.refresh_from_db(from_queryset=ImportedTrajectory.objects.select_for_update())
    if not (entry.job and entry.job.is_open):
        entry.job = enqueue(GRADE, owner=user, trajectory=entry.pk)
        entry.save(update_fields=["job"])


def grade(entry: ImportedTrajectory, progress: Progress) -> None:
    prepare(entry, Store(entry.imports.earliest("pk"), progress))
    try:
        finishing.finish(entry.pk, progress)
    finally:
        attach(entry)
