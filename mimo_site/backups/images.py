"""Getting into the storage what only an engine has, so that an archive can hold it."""

import time
from collections.abc import Collection, Iterator
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from apps.jobs.errors import Failure
from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.sandboxes import archive, placement, stored_bases
from apps.sandboxes.engine import connection
from apps.sandboxes.models import BaseImage, Snapshot


def unarchived() -> QuerySet[Snapshot]:
    return Snapshot.objects.filter(keep=True, archived_at=None)


def needed_bases() -> QuerySet[BaseImage]:
    return BaseImage.objects.filter(pk__in=Snapshot.objects.filter(keep=True).values("base"))


def store_snapshots(ids: Collection[UUID], progress: Progress) -> Iterator[str]:
    """Yields what is missing for each that could not be stored."""
    for done, pk in enumerate(ids):
        progress("Archiving the latest submissions", done, len(ids), "submissions")
        jobs = Job.objects.filter(kind="archive_snapshot", state=Job.State.RUNNING)
        while jobs.filter(arguments__snapshot=str(pk), lease_until__gt=timezone.now()).exists():
            time.sleep(0.2)  # a second export would take as long, and as much of the engine's disk
        snapshot = Snapshot.objects.get(pk=pk)
        try:
            with placement.near(snapshot):
                archive.store(snapshot)
        except (Failure, OSError) as failure:
            whose = snapshot.submissions.first()
            subject = f"submission {whose.pk} ({whose})" if whose else f"snapshot {pk}"
            yield f"The files of {subject} are not held. {failure}"


def store_bases(bases: Collection[BaseImage], progress: Progress) -> Iterator[str]:
    """Yields what is missing for each that could not be stored."""
    for base in bases:
        if stored_bases.is_irreplaceable(base) and not stored_bases.is_stored(base):
            progress(f"Storing the image {base.reference}, which no registry has (once)")
            try:
                with connection.using(placement.for_base(base)):
                    stored_bases.store(base)
            except (Failure, OSError) as failure:
                yield f"The image {base} is not held, and regrading needs it. {failure}"
