"""A run's lists show verdicts, so each page of one opens its tasks in the lab first."""

from collections.abc import Collection

from apps.accounts.models import User
from apps.grading.models import Submission
from apps.lab.access import REASON
from apps.reviews import seeing
from apps.tasks.models import Exposure, Task


def unopened(user: User, submissions: Collection[Submission], consents: bool) -> int:
    """How many of their tasks stand in the way. With none, the submissions are noted as seen."""
    tasks = {submission.task_id for submission in submissions}
    if consents:
        seeing.expose_all(user, Task.objects.filter(pk__in=tasks), REASON)
    tasks -= set(
        Exposure.objects.filter(user=user, reason=REASON, task__in=tasks).values_list("task", flat=True)
    )
    if not tasks:
        seeing.note_sightings(user, Submission.objects.filter(pk__in=[each.pk for each in submissions]))
    return len(tasks)
