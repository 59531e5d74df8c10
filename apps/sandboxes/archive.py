"""Keeping a snapshot outside the engine, and bringing it back."""

import math
import tempfile

from django.conf import settings
from django.utils import timezone

from apps.jobs.progress import Progress
from apps.sandboxes import bases, layer_store, layers, names, stored_bases
from apps.sandboxes.box import MIB
from apps.sandboxes.engine import images
from apps.sandboxes.errors import SandboxError
from apps.sandboxes.models import Snapshot
from apps.sandboxes.scratch import scratch

LOST = "The engine lost this snapshot before it was archived."


def tag_of(snapshot: Snapshot) -> str:
    return names.tag("snapshot", snapshot.pk.hex)


def labels_of(snapshot: Snapshot) -> dict[str, str]:
    return {**names.labels("snapshot"), names.SNAPSHOT: str(snapshot.pk)}


def is_stored(snapshot: Snapshot) -> bool:
    return not layer_store.lacking(snapshot.layers)


def store(snapshot: Snapshot) -> None:
    """The set-up's layer is kept too: the solver's changes are exact only on top of that very one."""
    if not is_stored(snapshot):
        image, base = images.find(tag_of(snapshot)), bases.find(snapshot.base)
        if image is None:
            raise SandboxError(LOST)
        layer_store.require_room(image)
        # The export includes the base, of up to 14 GB. Its size gives it away, which spares spooling it.
        likely = 2 * (image.size - (base.size if base else 0)) + 64 * MIB
        for largest in (likely, math.inf):
            if layer_store.take(image.id, layer_store.lacking(snapshot.layers), largest):
                break
        else:
            raise SandboxError("The engine's export of the snapshot lacks one of its layers.")
    # In a team the archive must outlive its engine, and no other can pull such a base.
    unique = settings.MIMO_TEAM and stored_bases.is_irreplaceable(snapshot.base)
    if unique and not stored_bases.is_stored(snapshot.base):
        stored_bases.store(snapshot.base)
    mark_stored(snapshot)


def mark_stored(snapshot: Snapshot) -> None:
    Snapshot.objects.filter(pk=snapshot.pk, archived_at=None).update(archived_at=timezone.now())


def restore(snapshot: Snapshot, progress: Progress) -> str:
    if not is_stored(snapshot):
        raise SandboxError(LOST)
    base = bases.require(snapshot.base, progress)
    progress("Restoring the submission from its archive")
    limits = snapshot.sandbox.limits.for_set_up()
    with scratch(base.id, limits) as container:
        for digest in snapshot.layers:
            with (
                layer_store.opened(digest) as layer,
                tempfile.TemporaryFile(dir=settings.MIMO_HOME) as additions,
            ):
                if deletions := layers.split(layer, additions):
                    paths = "\0".join(deletions).encode(errors="surrogateescape")
                    if not container.run(["xargs", "-0", "rm", "-rf", "--"], stdin=paths, timeout=1800).ok:
                        raise SandboxError("The submission's deletions could not be repeated.")
                additions.seek(0)
                container.unpack("/", additions)
        return container.commit(tag_of(snapshot), labels_of(snapshot))
