"""Turning a sandbox into a snapshot, and a snapshot into an image that can be run."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.jobs.queue import enqueue, hurry
from apps.sandboxes import archive, layer_store, live, placement, replay
from apps.sandboxes.engine import images
from apps.sandboxes.engine.connection import using
from apps.sandboxes.engine.containers import Container
from apps.sandboxes.errors import SandboxError
from apps.sandboxes.models import Sandbox, Snapshot
from apps.sandboxes.scratch import scratch
from apps.sandboxes.systems.calls import container_of as systems_of

SYSTEMS_FOLDER = "/work/system"


def freeze(
    sandbox: Sandbox, snapshot_id: UUID, *, keep: bool, quiet_until: datetime | None = None
) -> Snapshot:
    """Leaves the sandbox paused. Only files enter a snapshot, never processes.

    The caller chooses the id, so that a job which runs again finds the snapshot that it made.
    Describing and archiving it wait for `quiet_until`, or for `follow_up`.
    """
    if made := Snapshot.objects.filter(pk=snapshot_id).first():
        return made
    assert sandbox.base is not None
    snapshot = Snapshot(id=snapshot_id, sandbox=sandbox, base=sandbox.base, keep=keep)
    container = live.container_of(sandbox)
    live.pause(sandbox)
    with using(sandbox.engine):
        image = images.find(container.commit(archive.tag_of(snapshot), archive.labels_of(snapshot)))
    if image is None:
        raise SandboxError("The snapshot was removed as soon as it was made. Try again.")
    snapshot.layers = image.layers[len(sandbox.base.layers) :]
    if sandbox.folder and keep:
        snapshot.databases = _store_databases(snapshot)
    with transaction.atomic():
        snapshot.save(force_insert=True)
        enqueue("describe_snapshot", not_before=quiet_until, snapshot=str(snapshot.pk))
        if keep:
            enqueue("archive_snapshot", not_before=quiet_until, snapshot=str(snapshot.pk))
    return snapshot


def follow_up(snapshot_id: UUID) -> None:
    for job in Job.objects.filter(state=Job.State.QUEUED, waits=0, arguments__snapshot=str(snapshot_id)):
        hurry(job)


def _store_databases(snapshot: Snapshot) -> str:
    """Each database is taken with its journal or write-ahead log, so it opens as it would after a crash."""
    with systems_of(snapshot.sandbox).export(SYSTEMS_FOLDER) as stream:
        return layer_store.save_packed(f"databases/{snapshot.pk}.tar.gz", stream)


@contextmanager
def copy_of(snapshot: Snapshot, progress: Progress, *, start: bool = True) -> Iterator[Container]:
    with (
        placement.near(snapshot),
        scratch(image_of(snapshot, progress), snapshot.sandbox.limits, start=start) as container,
    ):
        yield container


def image_of(snapshot: Snapshot, progress: Progress) -> str:
    """The engine's copy if it still has one, or else one rebuilt on the base, by its archive or recipe."""
    Snapshot.objects.filter(pk=snapshot.pk).update(used_at=timezone.now())
    image = images.find(archive.tag_of(snapshot))
    if image:
        return image.id
    return replay.rebuild(snapshot, progress) if snapshot.recipe else archive.restore(snapshot, progress)
