from apps.grading import versions
from apps.tasks import amendments
from tests.access.people import LEADS, Secret
from tests.access.row import Row
from tests.access.table.lab import lab


def amendment(world):
    """It changes nothing, since the walk also promotes it."""
    return amendments.draft(world.submission.revision, {}, world.lead, Secret.ANCHOR.value).pk


def version(world):
    return versions.current(world.submission.task.family).pk


def task(world):
    return world.submission.task_id


ROWS = [
    lab("edit", task_id=task, shows=[Secret.ANCHOR]),
    lab("changes", task_id=task),
    lab("restore", task_id=task),
    lab("amendment", pk=amendment, shows=[Secret.ANCHOR]),
    lab("promote_amendment", pk=amendment),
    Row("lab:graders", LEADS),
    Row("lab:version", LEADS, pk=version),
    Row("lab:edit_version", LEADS, pk=version),
    Row("lab:promote_version", LEADS, pk=version),
]
