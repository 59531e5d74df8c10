from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.jobs.queue import handler
from apps.sandboxes import archive
from apps.sandboxes.changes import describe
from apps.sandboxes.freeze import image_of
from apps.sandboxes.models import Snapshot
from apps.sandboxes.scratch import scratch


@handler("archive_snapshot", "background")
def archive_snapshot(job: Job, progress: Progress) -> None:
    progress("Archiving the submission")
    archive.store(Snapshot.objects.get(pk=job.arguments["snapshot"]))


@handler("describe_snapshot", "interactive")
def describe_snapshot(job: Job, progress: Progress) -> None:
    snapshot = Snapshot.objects.get(pk=job.arguments["snapshot"])
    progress("Listing the changes")
    with scratch(image_of(snapshot, progress), snapshot.sandbox.limits) as container:
        describe(snapshot, container)
