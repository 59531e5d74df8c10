"""Turning a sandbox into a snapshot, and a snapshot into an image that can be run."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from apps.jobs.models import Job
from apps.jobs.outages import Outage
from apps.jobs.progress import Progress
from apps.jobs.queue import enqueue, hurry
from apps.sandboxes import archive, fitness, layer_store, live, placement, replay
from apps.sandboxes.box import MIB
from apps.sandboxes.engine import facts, images
from apps.sandboxes.engine.connection import using
from apps.sandboxes.engine.containers import Container
from apps.sandboxes.engine.written import Top, top_of
from apps.sandboxes.errors import SandboxError, Unfit
from apps.sandboxes.models import Sandbox, Snapshot
from apps.sandboxes.scratch import scratch
from apps.sandboxes.systems.calls import container_of as systems_of

SYSTEMS_FOLDER = "/work/system"
# Measuring visits every path that was written. No engine gets through as many as the limit in this time.
CROWDED_SECONDS = 0.5


@dataclass(frozen=True)
class Held:
    """A sandbox that is paused, measured and within its limits."""

    sandbox: Sandbox
    keep: bool  # for a submission, which must be exact
    top: Top
    is_checked: bool  # path by path


def freeze(sandbox: Sandbox, snapshot_id: UUID, *, keep: bool) -> Snapshot:
    """Leaves the sandbox paused. Only files enter a snapshot, never processes."""
    return capture(hold(sandbox, keep=keep), snapshot_id)


def hold(sandbox: Sandbox, *, keep: bool) -> Held:
    """The pause is first, as terabytes of sparse files take a moment to make, and a commit fills them."""
    top = top_of(live.container_of(sandbox))
    if not top.is_still or (sandbox.folder and systems_of(sandbox).status() == "running"):
        live.pause(sandbox)
    is_checked = fitness.check_on_disk(top, exact=keep)
    began = time.monotonic()
    live.measure(sandbox)
    seconds = time.monotonic() - began
    if sandbox.disk_bytes > sandbox.disk_limit:
        raise Unfit(
            f"The sandbox holds more than its {sandbox.disk_limit // MIB:,} MB. Delete some files first."
        )
    if not is_checked and seconds > CROWDED_SECONDS:
        fitness.check_by_engine(top, exact=keep)
        is_checked = True
    return Held(sandbox, keep, top, is_checked)


def capture(held: Held, snapshot_id: UUID, quiet_until: datetime | None = None) -> Snapshot:
    """The caller chooses the id, so that a job which runs again finds the snapshot that it made.

    Describing and archiving it wait for `quiet_until`, or for `follow_up`.
    """
    if made := Snapshot.objects.filter(pk=snapshot_id).first():
        return made
    sandbox, keep = held.sandbox, held.keep
    assert sandbox.base is not None
    snapshot = Snapshot(id=snapshot_id, sandbox=sandbox, base=sandbox.base, keep=keep)
    with using(sandbox.engine):
        snapshot.layers = _commit(held, snapshot).layers[len(sandbox.base.layers) :]
    if sandbox.folder and keep:
        snapshot.databases = _store_databases(snapshot)
    with transaction.atomic():
        snapshot.save(force_insert=True)
        enqueue("describe_snapshot", not_before=quiet_until, snapshot=str(snapshot.pk))
        if keep:
            enqueue("archive_snapshot", not_before=quiet_until, snapshot=str(snapshot.pk))
    return snapshot


def _commit(held: Held, snapshot: Snapshot) -> images.Image:
    """Where the paths could not be checked cheaply, the engine is asked for them at any sign of trouble."""
    tag, doubtful = archive.tag_of(snapshot), held.keep and not held.is_checked
    try:
        image = images.find(held.top.container.commit(tag, archive.labels_of(snapshot)))
    except SandboxError as error:
        if doubtful and not isinstance(error, Outage):
            fitness.check_by_engine(held.top, exact=True)
        raise
    if image is None:
        raise SandboxError("The snapshot was removed as soon as it was made. Try again.")
    if doubtful and _lacks_bytes(held, image):
        try:
            fitness.check_by_engine(held.top, exact=True)
        except Unfit:
            images.remove(tag)
            raise
    return image


def _lacks_bytes(held: Held, image: images.Image) -> bool:
    """Only overlay2 counts a container's bytes as it counts a layer's."""
    beneath = images.find(held.top.image) if facts.fixed().storage_driver == "overlay2" else None
    if beneath is None:
        return False
    written = held.top.container.disk_bytes() if held.sandbox.folder else held.sandbox.disk_bytes
    return image.size - beneath.size != written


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
