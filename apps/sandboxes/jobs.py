from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.jobs.queue import handler
from apps.sandboxes import archive, placement
from apps.sandboxes.changes import describe
from apps.sandboxes.freeze import copy_of
from apps.sandboxes.models import Snapshot
from apps.sandboxes.outages import minding_engine


def _snapshot(job: Job) -> Snapshot:
    return Snapshot.objects.get(pk=job.arguments["snapshot"])


def _engine(job: Job) -> str:
    return placement.for_snapshot(_snapshot(job))


@handler("archive_snapshot", "background", _engine, patient=True)
def archive_snapshot(job: Job, progress: Progress) -> None:
    progress("Archiving the submission")
    with minding_engine(job):
        archive.store(_snapshot(job))


@handler("describe_snapshot", "describing", _engine, patient=True)
def describe_snapshot(job: Job, progress: Progress) -> None:
    snapshot = _snapshot(job)
    progress("Listing the changes")
    with minding_engine(job), copy_of(snapshot, progress) as container:
        describe(snapshot, container)
