"""Who has seen more of a task than its solvers may."""

from django.db import transaction
from django.dispatch import Signal

from apps.accounts.models import User
from apps.tasks.models import Exposure, Task

exposed = Signal()  # user, task; sent within the transaction


@transaction.atomic
def expose(user: User, task: Task, reason: str) -> None:
    # Starting an episode takes the same lock, so one that starts just now is marked either here or there.
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    Exposure.objects.create(user=user, task=task, reason=reason)
    exposed.send(Exposure, user=user, task=task)


def is_exposed(user: User, task: Task) -> bool:
    return Exposure.objects.filter(user=user, task=task).exists()
