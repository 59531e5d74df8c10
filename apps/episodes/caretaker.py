"""The regular rounds: idle and oversized sandboxes, whatever a crash left behind, and old images."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from apps.episodes import calls, clock, deadlines, headless, lifecycle
from apps.episodes.models import Episode, State
from apps.episodes.terminals import chunks
from apps.episodes.transitions import changing, settle, settling_apart
from apps.jobs.errors import Failure
from apps.jobs.leases import in_turn
from apps.jobs.models import Job
from apps.jobs.outages import if_there_is_room
from apps.jobs.queue import enqueue
from apps.jobs.runner import repeating
from apps.sandboxes import cleanup, live, names, placement
from apps.sandboxes.box import MIB
from apps.sandboxes.engine import connection, containers
from apps.sandboxes.engine.private import ensure_running
from apps.sandboxes.errors import NoEngine, UnknownEngine
from apps.sandboxes.models import Engine, Sandbox

DEADLINE_SECONDS = 1
ROUND_SECONDS = 3
DISK_SECONDS = 5
ENGINE_SECONDS = 10
TIDY_SECONDS = 60
IMAGE_SECONDS = 900
DISK_SLACK = MIB

WANTED = {
    State.ACTIVE: {"running"},
    State.PAUSED: {"paused"},
    State.STOPPED: {"stopped", "missing"},
}


@contextmanager
def taking_care() -> Iterator[None]:
    """A web process's rounds. Each minds the clocks, which run for as long as any of them serves."""
    with if_there_is_room():
        settling_apart(mind_clocks)()
    with (
        repeating(ROUND_SECONDS, settling_apart(mind_clocks)),
        repeating(DEADLINE_SECONDS, settling_apart(deadlines.enforce)),
        in_turn("abandoned episodes", TIDY_SECONDS, headless.end_abandoned),
        in_turn("recordings", IMAGE_SECONDS, chunks.merge_finished),
    ):
        yield


@contextmanager
def tending_engine() -> Iterator[None]:
    """The rounds of this process's own engine."""
    with (
        repeating(ROUND_SECONDS, match_sandboxes),
        repeating(ROUND_SECONDS, collect_calls),
        repeating(DISK_SECONDS, watch_disks),
        repeating(ENGINE_SECONDS, lambda: ensure_running(create=False)),
        repeating(TIDY_SECONDS, cleanup.remove_orphans),
        repeating(TIDY_SECONDS, keep_changes_again),
        repeating(IMAGE_SECONDS, cleanup.remove_unused_images),
        repeating(IMAGE_SECONDS, cleanup.resume_archives),
    ):
        yield


def stand_in() -> None:
    """For workers that are down. An episode goes on if its engine still answers, and is stopped if not."""
    holding = Sandbox.objects.filter(live=True).values_list("engine", flat=True)
    for name in set(holding) - {engine.name for engine in Engine.objects.members() if engine.is_live}:
        with connection.using(name), suppress(Failure):
            match_sandboxes()
            watch_disks()


def mind_clocks() -> None:
    """Time without a server, and the wait that leads to an idle stop, are not the solver's."""
    holding = Episode.objects.filter(state__in=(State.ACTIVE, State.PAUSED))
    for episode in holding:
        if _idle(episode) or clock.had_outage(episode):
            with changing(episode):  # which takes an outage's time back
                if _idle(episode):
                    clock.stop_as_of(episode, episode.active_at, "There was no activity.")
                    what, kept = ("sandbox", "files are") if episode.sandbox else ("clock", "work is")
                    reason = f"The {what} was stopped after {settings.MIMO_IDLE_MINUTES:g} idle minutes."
                    lifecycle.stop(episode, f"{reason} Your {kept} kept.")
    now = timezone.now()
    if (served := holding.filter(clock_since__isnull=False, served_at__gte=now - clock.OUTAGE)).exists():
        served.update(served_at=now)


def keep_changes_again() -> None:
    """A sandbox that was given up while the engine was down stays until its changes have been kept."""
    waiting = _at_hand().filter(job__kind="keep_changes", job__state=Job.State.FAILED)
    for episode in waiting.filter(sandbox__removed_at=None):
        if not connection.problem():
            with changing(episode):
                episode.job = enqueue("keep_changes", episode=str(episode.pk))


def _at_hand() -> QuerySet[Episode]:
    return Episode.objects.filter(placement.at_hand("sandbox__engine"))


def _idle(episode: Episode) -> bool:
    moment = clock.idle_stop_at(episode)
    return moment is not None and moment <= timezone.now()


def match_sandboxes() -> None:
    unsettled = Q(state__in=WANTED) | Q(ended_at__isnull=False)
    holding = _at_hand().filter(unsettled, sandbox__isnull=False, sandbox__removed_at=None)
    episodes = list(holding.select_related("sandbox"))
    if not episodes:
        return
    try:
        statuses = containers.labelled(names.ours())
    except NoEngine:
        for episode in episodes:
            _interrupt(episode, "The container engine stopped answering. Your files are kept.")
        return
    except UnknownEngine as error:
        for episode in episodes:
            _interrupt(episode, str(error))
        return
    for episode in episodes:
        assert episode.sandbox is not None
        found = {statuses.get(name, "missing") for name in episode.sandbox.containers}
        if found <= WANTED.get(State(episode.state), set()):
            continue
        if found & {"stopped", "missing"}:
            _interrupt(episode, "The sandbox stopped unexpectedly. Resume to start it again with your files.")
        settle(episode)


def collect_calls() -> None:
    """Calls from the shell enter the log also while no page is open."""
    for episode in _at_hand().filter(state=State.ACTIVE, sandbox__folder__isnull=False):
        with suppress(Failure):
            calls.collect(episode)


def watch_disks() -> None:
    episodes = list(_at_hand().filter(state=State.ACTIVE, sandbox__isnull=False).select_related("sandbox"))
    if not episodes:
        return
    sizes = [episode.get_sandbox().disk_bytes for episode in episodes]
    live.measure_running([episode.get_sandbox() for episode in episodes])
    for episode, before in zip(episodes, sizes, strict=True):
        sandbox = episode.get_sandbox()
        # One that was stopped for its size may run again, to be cleaned up, so long as it hardly grows.
        allowed = before + DISK_SLACK if before > sandbox.disk_limit else sandbox.disk_limit
        if sandbox.disk_bytes > allowed:
            _interrupt(
                episode,
                f"The sandbox was stopped for going past its {sandbox.disk_limit // MIB:,} MB of disk. "
                "Your files are kept: resume, and delete what you do not need.",
            )
            live.measure(sandbox)


def _interrupt(episode: Episode, reason: str) -> None:
    """Stop the episode, unless it has moved on since it was looked at."""
    seen = (episode.state, episode.job_id)
    if episode.state in (State.ACTIVE, State.PAUSED):
        with changing(episode):
            if (episode.state, episode.job_id) == seen:
                lifecycle.stop(episode, reason)
