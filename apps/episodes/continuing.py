"""A new episode that begins where a submission ended. It holds what the solver left, and nothing hidden."""

import posixpath

from django.db import transaction

from apps.accounts.models import User
from apps.episodes import answers, events, lifecycle
from apps.episodes.models import Episode, Purpose, Terminal
from apps.families import set_up_of, support_for
from apps.grading.models import Origin, Submission
from apps.jobs.errors import Failure
from apps.jobs.progress import Progress
from apps.sandboxes import files, frozen, live
from apps.sandboxes.freeze import image_of
from apps.tasks.models import Task

PURPOSES = (Purpose.DEBUGGING, Purpose.EXPLOIT)


@transaction.atomic
def start(submission: Submission, solver: User, purpose: str) -> Episode:
    """A second click gives the first episode again.

    The work is not the solver's own, so its origin is `probe`, which keeps it out of people's figures.
    """
    if purpose not in PURPOSES:
        raise Failure("An episode that starts from a submission is for debugging or for an exploit.")
    User.objects.select_for_update().get(pk=solver.pk)
    if current := solver.episodes.filter(started_from=submission, purpose=purpose, ended_at=None).first():
        return current
    task = Task.objects.get(pk=submission.task_id)
    task.revision = submission.revision  # which need not be the current one
    episode = lifecycle.create(task, Origin.PROBE, solver, solver.username, purpose, submission.snapshot)
    episode.started_from, episode.exposed = submission, True
    if sandbox := episode.sandbox:
        sandbox.source, sandbox.folder = submission.snapshot, submission.folder
        sandbox.save(update_fields=["source", "folder"])
        Terminal.objects.create(episode=episode, number=Terminal.MAIN)
    else:
        episode.answer = submission.answer
    episode.save()
    events.log(episode, "continued", submission=str(submission.pk), author=submission.author_name)
    return episode


def start_sandbox(episode: Episode, submission: Submission, progress: Progress) -> None:
    sandbox, seed = episode.get_sandbox(), None
    if snapshot := submission.snapshot:
        databases = frozen.databases_of(snapshot) if snapshot.databases else None
        seed = live.Seed(image_of(snapshot, progress), databases)
    live.start(sandbox, episode.revision, set_up_of(episode.task), progress, seed)
    # A model's answer comes without a file.
    name = support_for(episode.task).answer_file
    if name and submission.answer.strip() and not (answers.read_frozen(episode) or "").strip():
        path = posixpath.join(sandbox.cwd, name)
        files.write(live.container_of(sandbox), path, submission.answer.encode())
