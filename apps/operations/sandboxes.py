"""Engines, and the sandboxes that hold their places."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count

from apps.accounts.models import User
from apps.episodes import lifecycle
from apps.episodes.models import Episode, State
from apps.episodes.transitions import changing, require
from apps.jobs.errors import Failure
from apps.sandboxes.models import Engine, Sandbox

STOPPABLE = (State.ACTIVE, State.PAUSED)


@dataclass(frozen=True)
class Load:
    engine: Engine
    taken: int


@dataclass(frozen=True)
class Live:
    episode: Episode
    can_stop: bool


def engines() -> list[Load]:
    taken = dict(Sandbox.objects.filter(live=True).values_list("engine").annotate(Count("pk")))
    return [Load(engine, taken.get(engine.name, 0)) for engine in Engine.objects.members()]


def live(loads: Sequence[Load]) -> list[Live]:
    usable = {load.engine.name for load in loads if load.engine.is_usable}
    episodes = Episode.objects.filter(sandbox__live=True).select_related("sandbox").order_by("created_at")
    return [
        Live(episode, episode.state in STOPPABLE and episode.get_sandbox().engine in usable)
        for episode in episodes.defer("notes", "answer")
    ]


def stop(episode: Episode, lead: User) -> None:
    """As after too long an idle time: the clock stops, the files stay, and the solver can resume."""
    engine = Engine.objects.filter(name=episode.get_sandbox().engine).first()
    if engine and engine.obstacle:
        raise Failure(f"The sandbox cannot be stopped now. {engine.obstacle}")
    with changing(episode):
        if episode.state != State.STOPPED:
            require(episode, *STOPPABLE)
            lifecycle.stop(episode, f"{lead.username} stopped the sandbox. Your files are kept.")
