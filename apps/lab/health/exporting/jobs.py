"""The export that a lead asks for on the page. Only the latest one's file is kept."""

import tempfile
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from apps.jobs.errors import Failure
from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.jobs.queue import handler

EXPORT = "export_tasks"


def file_of(job: Job) -> str:
    return f"exports/{job.pk}.zip"


@handler(EXPORT, lane="background")
def export_tasks(job: Job, progress: Progress) -> dict[str, Any]:
    # Every command loads this module, and few need pyarrow.
    from apps.lab.health.exporting.saving import save

    try:
        with tempfile.TemporaryDirectory(dir=settings.MIMO_HOME, prefix=".export-") as scratch:
            path = Path(scratch) / "tasks.zip"
            written = save(path, progress)
            default_storage.delete(file_of(job))  # what a crash may have left
            with path.open("rb") as file:
                default_storage.save(file_of(job), File(file))
    except OSError as error:
        raise Failure(
            f"The export cannot be written: {error.strerror}. Check the space in MIMO_HOME."
        ) from None
    for earlier in Job.objects.filter(kind=EXPORT, created_at__lt=job.created_at).defer("result"):
        default_storage.delete(file_of(earlier))
    return {"tasks": written.tasks, "notes": written.notes, "bytes": default_storage.size(file_of(job))}
