"""Keeping a snapshot outside the engine, and bringing it back."""

import gzip
import math
import shutil
import tempfile
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.utils import timezone

from apps.jobs.progress import Progress
from apps.sandboxes import bases, layers, names
from apps.sandboxes.box import MIB
from apps.sandboxes.engine import facts, images
from apps.sandboxes.errors import SandboxError
from apps.sandboxes.models import Layer, Snapshot
from apps.sandboxes.scratch import scratch

LOST = "The engine lost this snapshot before it was archived."


def tag_of(snapshot: Snapshot) -> str:
    return names.tag("snapshot", snapshot.pk.hex)


def labels_of(snapshot: Snapshot) -> dict[str, str]:
    return {**names.labels("snapshot"), names.SNAPSHOT: str(snapshot.pk)}


def store(snapshot: Snapshot) -> None:
    """The set-up's layer is kept too: the solver's changes are exact only on top of that very one."""
    if _wanted(snapshot):
        image, base = images.find(tag_of(snapshot)), images.find(snapshot.base.digest)
        if image is None:
            raise SandboxError(LOST)
        # The engine writes a whole export to its own disk first, and running tests need that disk too.
        if not facts.has_room(image.size + settings.MIMO_SPARE_DISK_MB * MIB):
            raise SandboxError(
                f"Archiving needs {image.size // MIB:,} MB more free space on the engine's disk."
            )
        # The export includes the base, of up to 14 GB. Its size gives it away, which spares spooling it.
        likely = 2 * (image.size - (base.size if base else 0)) + 64 * MIB
        for largest in (likely, math.inf):
            if _store_layers(image.id, _wanted(snapshot), largest):
                break
        else:
            raise SandboxError("The engine's export of the snapshot lacks one of its layers.")
    Snapshot.objects.filter(pk=snapshot.pk, archived_at=None).update(archived_at=timezone.now())


def restore(snapshot: Snapshot, progress: Progress) -> str:
    if _wanted(snapshot):
        raise SandboxError(LOST)
    bases.require(snapshot.base, progress)
    progress("Restoring the submission from its archive")
    limits = snapshot.sandbox.limits.for_set_up()
    with scratch(snapshot.base.digest, limits) as container:
        for digest in snapshot.layers:
            with _open(digest) as layer, tempfile.TemporaryFile(dir=settings.MIMO_HOME) as additions:
                if deletions := layers.split(layer, additions):
                    paths = "\0".join(deletions).encode(errors="surrogateescape")
                    if not container.run(["xargs", "-0", "rm", "-rf", "--"], stdin=paths, timeout=1800).ok:
                        raise SandboxError("The submission's deletions could not be repeated.")
                additions.seek(0)
                container.unpack("/", additions)
        return container.commit(tag_of(snapshot), labels_of(snapshot))


def _wanted(snapshot: Snapshot) -> set[str]:
    return set(snapshot.layers) - set(
        Layer.objects.filter(pk__in=snapshot.layers).values_list("pk", flat=True)
    )


def _store_layers(image: str, wanted: set[str], largest: float) -> bool:
    with images.export(image) as stream:
        for digest, content in layers.parts(stream, largest, settings.MIMO_HOME):
            if digest in wanted:
                name = save_packed(f"layers/{digest.removeprefix('sha256:')}.tar.gz", content)
                Layer.objects.get_or_create(pk=digest, defaults={"file": name})
                wanted.remove(digest)
            if not wanted:
                break
    return not wanted


def save_packed(name: str, content: IO[bytes]) -> str:
    """Gzip a stream into storage, and return the name that it got."""
    with tempfile.TemporaryFile(dir=settings.MIMO_HOME) as packed:
        with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=3) as packer:
            shutil.copyfileobj(content, packer, MIB)
        return default_storage.save(name, File(packed))


def _open(digest: str) -> IO[bytes]:
    file = Layer.objects.get(pk=digest).file
    try:
        return file.open("rb")
    except FileNotFoundError as error:
        raise SandboxError(f"The archive {file.name} is gone from the console's files.") from error
