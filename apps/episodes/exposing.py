"""Seeing a task's hidden material also marks the episode that one has open on it."""

from typing import Any

from apps.accounts.models import User
from apps.episodes.models import Episode
from apps.tasks.models import Task


def mark_open_episodes(user: User, task: Task, **signal: Any) -> None:
    Episode.objects.filter(solver=user, task=task, ended_at=None).update(exposed=True)
