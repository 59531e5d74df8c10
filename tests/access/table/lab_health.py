from apps.jobs import queue, runner
from apps.lab.health.deciding import decide
from apps.lab.health.exporting.jobs import EXPORT
from tests.access.people import LEADS, Secret
from tests.access.row import Row
from tests.access.table.lab import lab


def decided(world):
    decide([world.task.pk], "kept", Secret.ANCHOR.value, world.lead)
    return world.task.pk


def exported(world):
    decide([world.code.pk], "fixed", "Mended.", world.lead)
    return runner.finish(queue.enqueue(EXPORT, owner=world.lead)).pk


ROWS = [
    Row("lab:home", LEADS, send={"q": decided}),
    lab("decide", task_id=decided, shows=[Secret.ANCHOR]),
    Row("lab:export", LEADS),
    Row("lab:export_exclusions", LEADS),
    Row("lab:export_download", LEADS, job_id=exported),
]
