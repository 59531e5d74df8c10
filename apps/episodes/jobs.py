"""An episode's background work, and what it does when that work or a grade comes back."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from django.db import transaction
from django.dispatch import receiver

from apps.episodes import calls, continuing, events, lifecycle, notices, submitting, workspace
from apps.episodes.models import Episode, State
from apps.episodes.transitions import changing, enter
from apps.families import set_up_of
from apps.grading.grades import awaiting_judge, graded
from apps.grading.models import Grade, Submission
from apps.jobs import queue
from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.sandboxes import live, placement
from apps.sandboxes.engine.connection import using
from apps.sandboxes.errors import Unfit
from apps.sandboxes.freeze import freeze
from apps.sandboxes.outages import minding_engine


def engine_of(job: Job) -> str:
    return placement.for_container(_episode(job).get_sandbox())


@queue.handler("start_episode", "interactive", engine_of)
def start_episode(job: Job, progress: Progress) -> None:
    def start(episode: Episode) -> None:
        if episode.started_from and not episode.events.filter(kind="ready").exists():
            continuing.start_sandbox(episode, episode.started_from, progress)
        else:
            workspace.mend_shell(episode)
            live.start(episode.get_sandbox(), episode.revision, set_up_of(episode.task), progress)

    make_ready(job, start)


def make_ready(job: Job, start: Callable[[Episode], None]) -> None:
    """Start the job's episode, unless it has moved on."""
    episode = _episode(job)
    if not _starts(job, episode):
        return
    with using(episode.get_sandbox().engine):
        start(episode)
    with changing(episode):
        if _starts(job, episode):
            enter(episode, State.ACTIVE)
            events.log(episode, "ready", events.CONSOLE)


@queue.handler("freeze_episode", "interactive", engine_of, patient=True)
def freeze_episode(job: Job, progress: Progress) -> None:
    with minding_engine(job):
        submitting.freeze_and_store(job, _episode(job), progress)


@queue.handler("keep_changes", "interactive", engine_of)
def keep_changes(job: Job, progress: Progress) -> None:
    """What a solver had done when they gave up stays readable after the sandbox has gone."""
    episode = _episode(job)
    sandbox = episode.sandbox
    assert sandbox is not None
    if sandbox.disk_bytes <= sandbox.disk_limit and live.container_of(sandbox).status() != "missing":
        workspace.mend_shell(episode)
        with suppress(Unfit):
            freeze(sandbox, job.pk, keep=False)
        calls.collect_frozen(episode)
    live.remove(sandbox)


@receiver(queue.failed)
def recover(job: Job, **signal: Any) -> None:
    reason = job.error or "It was cancelled."
    for episode in job.episodes.all():
        with changing(episode):
            if _starts(job, episode) and episode.events.filter(kind="ready").exists():
                lifecycle.stop(episode, reason)
            elif _starts(job, episode):
                enter(episode, State.FAILED, reason)
                events.log(episode, "failed", events.CONSOLE, reason=reason)
            elif job.kind == "freeze_episode" and episode.job_id == job.pk:
                events.log(episode, "submit_failed", events.CONSOLE, reason=reason)
                if episode.is_out_of_time:
                    lifecycle.expire(episode, reason)
                else:
                    enter(episode, State.ACTIVE, f"Nothing was submitted. {reason}")


@receiver(queue.changed)
def pass_progress_on(job: Job, **signal: Any) -> None:
    """Only the pages that wait hear of it. The episode itself has not changed."""
    for episode_id in job.episodes.exclude(state=State.ACTIVE).values_list("pk", flat=True):
        transaction.on_commit(partial(notices.spread, episode_id, progress=True))


@receiver(graded)
def take_grade(grade: Grade, **signal: Any) -> None:
    if grade.kind == Grade.Kind.OFFICIAL:
        for episode in grade.submission.episodes.all():
            submitting.apply_grade(episode, grade)


@receiver(awaiting_judge)
def await_judge(job: Job, submission: Submission, **signal: Any) -> None:
    for episode in job.episodes.all():
        submitting.accept_ungraded(episode, job, submission)


def _episode(job: Job) -> Episode:
    return Episode.objects.get(pk=job.arguments["episode"])


def _starts(job: Job, episode: Episode) -> bool:
    return episode.state == State.STARTING and episode.job_id == job.pk
