"""Layers in storage, each kept once under its digest."""

import gzip
import shutil
import tempfile
from collections.abc import Callable, Collection
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from apps.sandboxes import layers
from apps.sandboxes.box import MIB
from apps.sandboxes.engine import facts, images
from apps.sandboxes.errors import SandboxError
from apps.sandboxes.models import Layer


def lacking(digests: Collection[str]) -> set[str]:
    return set(digests) - set(Layer.objects.filter(pk__in=digests).values_list("pk", flat=True))


def require_room(image: images.Image) -> None:
    """The engine writes a whole export to its own disk first, and running tests need that disk too."""
    if not facts.has_room(image.size + settings.MIMO_SPARE_DISK_MB * MIB):
        raise SandboxError(f"Archiving needs {image.size // MIB:,} MB more free space on the engine's disk.")


def take(
    image: str,
    wanted: set[str],
    largest: float,
    known_as: Callable[[str, IO[bytes]], str] = lambda digest, content: digest,
) -> bool:
    """Store these layers from the image's export, and return whether it had them all."""
    with images.export(image) as stream:
        for own_digest, content in layers.parts(stream, largest, settings.MIMO_HOME):
            if (digest := known_as(own_digest, content)) in wanted:
                name = save_packed(f"layers/{digest.removeprefix('sha256:')}.tar.gz", content)
                if Layer.objects.get_or_create(pk=digest, defaults={"file": name})[0].file.name != name:
                    default_storage.delete(name)  # another archive stored the layer meanwhile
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


def opened(digest: str) -> File:
    file = Layer.objects.get(pk=digest).file
    try:
        return file.open("rb")
    except FileNotFoundError as error:
        raise SandboxError(f"The archive {file.name} is gone from the console's files.") from error
