"""One whole episode without a browser."""

import secrets
from datetime import timedelta

from django.utils import timezone

from apps.episodes import answers, calls, lifecycle, submitting, tools, workspace
from apps.episodes.errors import Refused
from apps.episodes.models import Episode, Purpose, State
from apps.grading.models import Grade, Origin
from apps.jobs import runner
from apps.jobs.errors import Failure
from apps.jobs.models import Job
from apps.jobs.progress import Progress, silent
from apps.sandboxes import placement
from apps.tasks.models import Task

SOLVER_NAME = "command line"
ABANDONED = timedelta(seconds=tools.BASH_SECONDS + 300)


def begin(task: Task, progress: Progress = silent) -> Episode:
    episode = create(task)
    try:
        wait_until_ready(episode, progress)
    except (KeyboardInterrupt, SystemExit):
        end(episode)
        raise
    return episode


def create(task: Task, origin: str = Origin.PROBE, solver_name: str = SOLVER_NAME) -> Episode:
    end_abandoned()
    return lifecycle.create(task, origin, None, solver_name, Purpose.DEBUGGING)


def wait_until_ready(episode: Episode, progress: Progress = silent) -> None:
    wait(episode, progress)
    if episode.state != State.ACTIVE:
        raise Failure(episode.reason)


def run_file(episode: Episode, command: str, content: bytes) -> tools.Ran:
    """Run a command on a file, which is put where no snapshot includes it."""
    path = f"/dev/shm/{secrets.token_hex(8)}"
    workspace.upload(episode, path, content, overwrite=False)
    return tools.bash(episode, f"{command} {path}")


def apply_patch(episode: Episode, patch: bytes) -> None:
    if patch.strip():
        command = "if command -v git >/dev/null; then set -- git apply --whitespace=nowarn; "
        command += 'else set -- patch -p1 --batch --forward --no-backup-if-mismatch -i; fi; "$@"'
        ran = run_file(episode, command, patch if patch.endswith(b"\n") else patch + b"\n")
        if ran.exit_code != 0:
            raise Refused(f"The patch could not be applied, so nothing was submitted:\n{ran.output.strip()}")


def hand_in(episode: Episode, answer: str = "", progress: Progress = silent) -> Grade:
    answers.write(episode, answer)
    calls.collect(episode)
    submitting.submit(episode, answer)
    wait(episode, progress)
    grade = Grade.objects.filter(job=episode.job_id).first()
    if grade is None:
        raise Failure(episode.reason)
    return grade


def end(episode: Episode, progress: Progress = silent, archive: bool = True) -> list[str]:
    """Leave nothing for later: no sandbox, and every submission archived. Returns what went wrong.

    Without `archive`, archiving is left to the background, since it takes minutes on a large image.
    """
    episode.refresh_from_db()
    if episode.is_open and episode.state != State.SUBMITTING:
        lifecycle.give_up(episode)
    if episode.job and not episode.is_open:
        runner.finish(episode.job, progress)
    if episode.sandbox is None:
        return []
    snapshots = [str(snapshot.pk) for snapshot in episode.sandbox.snapshots.all()]
    jobs = Job.objects.filter(state__in=Job.OPEN, arguments__snapshot__in=snapshots)
    jobs = jobs if archive else jobs.exclude(kind="archive_snapshot")
    return [job.error for job in jobs if runner.finish(job, progress).error]


def end_abandoned() -> None:
    """Nobody can give up the episode of a command that was killed, and it would hold its place for ever."""
    silent_since = timezone.now() - ABANDONED
    unowned = Episode.objects.filter(solver=None, debugger=None, operator=None, ended_at=None)
    # Ending one means waiting for its jobs, and so for its engine.
    silent = unowned.filter(placement.within_reach("sandbox__"), active_at__lt=silent_since)
    for episode in silent.exclude(job__lease_until__gt=timezone.now()):
        if episode.state == State.SUBMITTING:
            wait(episode)
        end(episode)


def wait(episode: Episode, progress: Progress = silent) -> None:
    """Run the episode's jobs in this process, or follow them if a server has taken them."""
    while episode.job and (episode.state in (State.STARTING, State.SUBMITTING) or episode.awaits_grade):
        runner.finish(episode.job, progress)
        episode.refresh_from_db()
