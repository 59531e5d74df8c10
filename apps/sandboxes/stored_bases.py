"""Base images that no registry has, kept in storage. Built again, they would be other images.

An image's id is the digest of its configuration, so that is stored like one more layer.
"""

import gzip
import io
import json
import math
import tarfile
import tempfile
from pathlib import Path

from django.conf import settings

from apps.sandboxes import layer_store
from apps.sandboxes.engine import build, images
from apps.sandboxes.errors import SandboxError
from apps.sandboxes.models import BaseImage


def is_irreplaceable(base: BaseImage) -> bool:
    return not base.repo_digest


def is_stored(base: BaseImage) -> bool:
    return not layer_store.lacking([base.digest, *base.layers])


def store(base: BaseImage) -> None:
    image = images.find(base.digest)
    if image is None:
        raise SandboxError("The engine no longer has it.")
    layer_store.require_room(image)
    if not layer_store.take(image.id, layer_store.lacking([base.digest, *base.layers]), math.inf):
        raise SandboxError("The engine's export of it lacks one of its parts.")


def load(base: BaseImage) -> None:
    """Put that very image into the engine, without a tag."""
    names = {digest: digest.removeprefix("sha256:") for digest in (base.digest, *base.layers)}
    manifest = [{"Config": names[base.digest], "Layers": [names[digest] for digest in base.layers]}]
    with tempfile.NamedTemporaryFile(dir=settings.MIMO_HOME, prefix=".image-") as file:
        with tarfile.open(fileobj=file, mode="w") as tar:
            _add(tar, "manifest.json", json.dumps(manifest).encode())
            for digest, name in names.items():
                with layer_store.opened(digest) as packed:
                    if digest == base.digest:
                        _add(tar, name, gzip.decompress(packed.read()))
                    else:  # the engine unpacks these itself
                        entry = tarfile.TarInfo(name)
                        entry.size = packed.size
                        tar.addfile(entry, packed)
        file.flush()
        build.load_archive(Path(file.name))


def _add(tar: tarfile.TarFile, name: str, data: bytes) -> None:
    entry = tarfile.TarInfo(name)
    entry.size = len(data)
    tar.addfile(entry, io.BytesIO(data))
