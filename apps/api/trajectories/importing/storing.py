"""A trajectory as a finished episode, stored at most once."""

import hashlib
import json
import sys
from collections.abc import Sequence
from datetime import UTC, datetime

from django.db import IntegrityError, transaction
from django.utils import timezone

from apps.api.importing.rows import AUTHOR_LIMIT
from apps.api.models import ImportedTrajectory
from apps.api.trajectories.atif import DOCUMENT_EVENT, STEP_EVENT, Step, Trajectory
from apps.api.trajectories.importing import work
from apps.api.trajectories.importing.harbor import Trial
from apps.episodes.models import Episode, Event, Purpose, State
from apps.grading.models import Origin
from apps.jobs.errors import Failure
from apps.tasks.models import Task


def store(
    trajectory: Trajectory, trial: Trial, task: Task, found: str, file: str
) -> tuple[ImportedTrajectory, bool]:
    """The entry, and whether it is new."""
    key, rewards = _fingerprint(trajectory, task), trial.rewards or _rewards(trajectory)
    if not ImportedTrajectory.objects.filter(pk=key).exists():
        try:
            with transaction.atomic():
                return ImportedTrajectory.objects.create(
                    fingerprint=key,
                    episode=_episode(trajectory, trial, task),
                    file=file,
                    found=found,
                    steps=len(trajectory.steps),
                    rewards=rewards,
                    trial_error=trial.error,
                ), True
        except IntegrityError:  # another import has just stored it
            pass
    # The bare file may have come first, and its trial's folder now.
    ImportedTrajectory.objects.filter(pk=key, rewards={}).update(rewards=rewards)
    return ImportedTrajectory.objects.get(pk=key), False


def load(episode: Episode) -> Trajectory:
    steps = episode.events.filter(kind=STEP_EVENT).values_list("data", flat=True)
    return Trajectory.model_validate({**episode.events.get(kind=DOCUMENT_EVENT).data, "steps": list(steps)})


def _fingerprint(trajectory: Trajectory, task: Task) -> str:
    """It leaves out the root's `extra` but for the work in it, since an export adds to that."""
    named = trajectory.model_dump(
        mode="json", exclude_none=True, include={"session_id", "trajectory_id", "agent", "steps"}
    )
    extra = trajectory.extra or {}
    given = [extra.get(name) or None for name in (*work.ANSWERS, *work.PATCHES)]
    return hashlib.sha256(json.dumps([task.pk, named, given], sort_keys=True).encode()).hexdigest()


def _rewards(trajectory: Trajectory) -> dict[str, float]:
    reward = (trajectory.extra or {}).get("reward")
    is_number = isinstance(reward, int | float) and not isinstance(reward, bool)
    return (
        {"reward": float(reward)}
        if is_number and reward is not None and abs(reward) < sys.float_info.max
        else {}
    )


def _episode(trajectory: Trajectory, trial: Trial, task: Task) -> Episode:
    clocks, reason = _clocks(trajectory.steps), ""
    try:
        work.find(trajectory, task)
    except Failure as failure:
        reason = str(failure)
    episode = Episode.objects.create(
        task=task,
        revision=task.revision,
        origin=Origin.IMPORT,
        solver_name=_model(trajectory, trial),
        purpose=Purpose.PRACTICE,
        state=State.SUBMITTED,
        reason=reason,
        banked_seconds=clocks[-1],
        ended_at=timezone.now(),
    )
    document = trajectory.as_json()
    rows = [(STEP_EVENT, step, clock) for step, clock in zip(document.pop("steps"), clocks, strict=True)]
    rows.append((DOCUMENT_EVENT, document, clocks[-1]))
    Event.objects.bulk_create(
        Event(
            episode=episode,
            sequence=number,
            actor=Event.Actor.SOLVER if data.get("source") == "agent" else Event.Actor.CONSOLE,
            kind=kind,
            data=data,
            clock=clock,
        )
        for number, (kind, data, clock) in enumerate(rows, 1)
    )
    return episode


def _model(trajectory: Trajectory, trial: Trial) -> str:
    agent = trajectory.agent
    names = (trial.model, agent.model_name, *(step.model_name for step in trajectory.steps), agent.name)
    name = next((name for name in names if name and name.strip()), "unnamed model")
    return " ".join(name.split())[:AUTHOR_LIMIT]


def _clocks(steps: Sequence[Step]) -> list[float]:
    """Seconds since the first timestamp. They never go back."""
    first, clocks = None, [0.0]
    for step in steps:
        seconds = 0.0
        if step.timestamp:
            at = datetime.fromisoformat(step.timestamp)
            at = at if at.tzinfo else at.replace(tzinfo=UTC)
            first = first or at
            seconds = (at - first).total_seconds()
        clocks.append(max(seconds, clocks[-1]))
    return clocks[1:]
