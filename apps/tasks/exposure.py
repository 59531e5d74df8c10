"""Who has seen more of a task than its solvers may."""

from apps.accounts.models import User
from apps.tasks.models import Exposure, Task


def expose(user: User, task: Task, reason: str) -> None:
    Exposure.objects.create(user=user, task=task, reason=reason)


def is_exposed(user: User, task: Task) -> bool:
    return Exposure.objects.filter(user=user, task=task).exists()
