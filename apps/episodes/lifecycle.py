"""Starting, pausing, stopping and giving up an episode."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from apps.accounts.models import User
from apps.episodes import clock, events
from apps.episodes.models import Episode, State, Terminal
from apps.episodes.transitions import changing, enter, require
from apps.grading.models import Origin
from apps.jobs import queue
from apps.jobs.errors import Failure
from apps.sandboxes import live, placement
from apps.sandboxes.models import Snapshot
from apps.tasks.exposure import is_exposed
from apps.tasks.models import Task
from apps.tasks.specs import SandboxSpec

NOTES_LIMIT = 20_000
JUST_NOW = timedelta(seconds=1)


@transaction.atomic
def start(task: Task, solver: User, purpose: str) -> Episode:
    """A person has one open episode on a task, so a second click gives the first one again."""
    User.objects.select_for_update().get(pk=solver.pk)
    if current := task.episodes.filter(solver=solver, origin=Origin.HUMAN, ended_at=None).first():
        return current
    episode = create(task, Origin.HUMAN, solver, solver.username, purpose)
    if episode.sandbox:
        Terminal.objects.create(episode=episode, number=Terminal.MAIN)
    return episode


@transaction.atomic
def create(
    task: Task,
    origin: str,
    solver: User | None,
    solver_name: str,
    purpose: str,
    source: Snapshot | None = None,
) -> Episode:
    spec = task.revision.spec
    episode = Episode(
        task=task,
        revision=task.revision,
        origin=origin,
        solver=solver,
        solver_name=solver_name,
        purpose=purpose,
        exposed=solver is not None and is_exposed(solver, task),
    )
    if isinstance(spec, SandboxSpec):
        prepared_on = task.episodes.filter(placement.lately_prepared("sandbox__")).values_list(
            "sandbox__engine", flat=True
        )
        episode.sandbox = live.reserve(spec, source=source, prepared_on=prepared_on)
        episode.job = queue.enqueue("start_episode", episode=str(episode.pk))
    else:
        episode.state = State.ACTIVE
    episode.save()
    events.log(episode, "created", purpose=purpose)
    return episode


def mark_present(episode: Episode) -> None:
    """A sign of life. It starts the clock of an episode that is ready, and puts off the idle stop."""
    episode.refresh_from_db()
    if episode.clock_since and timezone.now() - episode.active_at < JUST_NOW:
        return  # a burst of tool calls is spared a write to the disk for each
    with changing(episode):
        if episode.state == State.ACTIVE:
            if not episode.events.filter(kind="began").exists():
                events.log(episode, "began")
            clock.start(episode)
        episode.active_at = timezone.now()


def mark_all_present(episode_ids: list[UUID]) -> None:
    """One write does for all whose clock is running already."""
    now, episodes = timezone.now(), Episode.objects.filter(pk__in=episode_ids)
    running = Q(state=State.ACTIVE, clock_since__isnull=False, served_at__gte=now - clock.OUTAGE)
    with transaction.atomic():
        episodes.filter(running).update(active_at=now, served_at=now)
    for episode in episodes.exclude(running):
        mark_present(episode)


def keep_alive(episode: Episode) -> None:
    """A sign of life that does not start the clock."""
    with changing(episode):
        episode.active_at = timezone.now()


def pause(episode: Episode) -> None:
    with changing(episode):
        if episode.state != State.PAUSED:
            require(episode, State.ACTIVE)
            enter(episode, State.PAUSED)
            events.log(episode, "paused")


def resume(episode: Episode) -> None:
    with changing(episode):
        if episode.state in (State.ACTIVE, State.STARTING):
            return
        require(episode, State.PAUSED, State.STOPPED)
        events.log(episode, "resumed")
        if episode.state == State.STOPPED and episode.sandbox:
            _start_again(episode)
        else:
            enter(episode, State.ACTIVE)
            clock.start(episode)


def restart(episode: Episode) -> None:
    """End every process in the sandbox and start a new shell. Files are kept."""
    with changing(episode):
        if episode.state != State.STARTING:
            require(episode, State.ACTIVE)
            events.log(episode, "restarted")
            _start_again(episode)


def stop(episode: Episode, reason: str) -> None:
    """Within `changing`."""
    enter(episode, State.STOPPED, reason)
    events.log(episode, "stopped", events.CONSOLE, reason=reason)


def give_up(episode: Episode) -> None:
    with changing(episode):
        if episode.state == State.GIVEN_UP:
            return
        require(episode, State.STARTING, State.ACTIVE, State.PAUSED, State.STOPPED)
        starting = episode.job
        _end_keeping_work(episode, State.GIVEN_UP)
        events.log(episode, "gave_up")
    if starting:
        queue.cancel(starting)


def expire(episode: Episode, refusal: str) -> None:
    """Within `changing`: the time is up, and the work could not be taken as it stood."""
    lapse(episode, f"The time was up, and the work could not be graded as it stood. It is kept. {refusal}")


def lapse(episode: Episode, reason: str) -> None:
    """Within `changing`: end with no grade, though the solver did not ask to."""
    _end_keeping_work(episode, State.EXPIRED, reason)
    events.log(episode, "expired", events.CONSOLE)


def _end_keeping_work(episode: Episode, state: State, reason: str = "") -> None:
    worked = episode.sandbox is not None and episode.sandbox.first_started_at is not None
    kept = worked and not episode.is_shell and not episode.get_sandbox().removed_at
    episode.job = queue.enqueue("keep_changes", episode=str(episode.pk)) if kept else None
    enter(episode, state, reason)


def save_notes(episode: Episode, notes: str) -> None:
    notes = notes.replace("\r\n", "\n")
    if len(notes) > NOTES_LIMIT or "\0" in notes:
        raise Failure(f"Notes hold at most {NOTES_LIMIT:,} characters, and no NUL. These were not saved.")
    with changing(episode):
        if notes != episode.notes:
            episode.notes = notes
            events.log(episode, "notes", text=notes)


def _start_again(episode: Episode) -> None:
    live.take_place(episode.get_sandbox())
    episode.job = queue.enqueue("start_episode", episode=str(episode.pk))
    enter(episode, State.STARTING)
