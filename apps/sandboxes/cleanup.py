"""Removing what this installation put in the engine and no longer needs."""

import math
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from apps.jobs.models import Job
from apps.jobs.queue import enqueue
from apps.sandboxes import archive, bases, names, placement
from apps.sandboxes.engine import containers, images
from apps.sandboxes.models import BaseImage, Sandbox, Scratch, Snapshot

# Long enough for a quick regrade, and for the row of an image that has only just been made.
GRACE = timedelta(hours=1)
MOST_DESCRIPTIONS = 3  # a solver who broke the sandbox's tools has a snapshot that can never be described


def remove_orphans() -> list[str]:
    # A container's row comes before it, so listing first cannot mistake a new one for an orphan.
    present = containers.labelled(names.ours())
    Scratch.objects.filter(lease_until__lt=timezone.now()).delete()
    needed = {name for row in Sandbox.objects.filter(removed_at=None) for name in row.containers}
    needed |= {row.container for row in Scratch.objects.all()}
    orphans = sorted(present.keys() - needed)
    for name in orphans:
        containers.Container(name).remove()
    return orphans


def remove_unused_images(keep: timedelta | None = None, grace: timedelta = GRACE) -> list[str]:
    now = timezone.now()
    stale = now - max(timedelta(days=settings.MIMO_IMAGE_KEEP_DAYS) if keep is None else keep, grace)
    removed = []
    for image in images.labelled(names.ours()):
        unused = image.created_at < now - grace and not _needed(image, now - grace, stale)
        if unused and images.remove(image.id):
            removed.append(next(iter(image.tags), image.id))
    unneeded = (
        BaseImage.objects.filter(placement.at_hand("engine"), used_at__lt=stale)
        .exclude(digest__in=Snapshot.objects.filter(keep=True).values("base__digest"))
        .exclude(
            digest__in=Sandbox.objects.filter(removed_at=None, base__isnull=False).values("base__digest")
        )
    )
    return removed + [base.reference for base in unneeded if release(base)]


def resume_archives() -> None:
    """Try again where archiving or describing failed, as they do while the engine is down or full."""
    unfinished = {
        "archive_snapshot": (Snapshot.objects.filter(keep=True, archived_at=None), math.inf),
        "describe_snapshot": (Snapshot.objects.filter(diff=""), MOST_DESCRIPTIONS),
    }
    for kind, (snapshots, most) in unfinished.items():
        for snapshot in snapshots.filter(placement.at_hand("sandbox__engine")):
            jobs = Job.objects.filter(kind=kind, arguments__snapshot=str(snapshot.pk))
            hopeful = jobs.count() < most and images.find(archive.tag_of(snapshot))
            if hopeful and not jobs.filter(state__in=Job.OPEN).exists():
                enqueue(kind, snapshot=str(snapshot.pk))


def _needed(image: images.Image, recent: datetime, stale: datetime) -> bool:
    if image.labels.get(names.ROLE) == "snapshot":
        wanted = Q(keep=True, archived_at=None) | Q(used_at__gte=recent)
        return Snapshot.objects.filter(wanted, pk=image.labels[names.SNAPSHOT]).exists()
    users = Sandbox.objects.filter(prepared_image=image.id)
    if image.labels.get(names.ROLE) == "furnished":  # made for one sandbox alone
        return users.filter(removed_at=None).exists()
    return users.filter(Q(removed_at=None) | Q(removed_at__gte=stale)).exists()


def release(base: BaseImage) -> bool:
    """Drop our own tag. The image itself goes only if the console pulled it and nobody else has tagged it."""
    image = images.find(bases.pin(base))
    if image is None or (not base.pulled and image.tags == [bases.pin(base)] and _is_foreign(base)):
        return False
    if base.pulled and (named := images.find(base.reference)) and named.id == image.id:
        images.remove(base.reference)
    return images.remove(bases.pin(base)) and images.find(image.id) is None


def _is_foreign(base: BaseImage) -> bool:
    return not base.reference.startswith(bases.LOCAL_PREFIX)
