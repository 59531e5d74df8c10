"""Base images that no registry has, kept in storage. Built again, they would be other images.

An image's configuration is stored like one more layer, under the image's id. In Docker's classic image store
that is its digest. In the containerd store it is the digest of a manifest, which loading does not need.
"""

import gzip
import io
import json
import math
import tarfile
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

from django.conf import settings

from apps.sandboxes import layer_store
from apps.sandboxes.box import MIB
from apps.sandboxes.engine import build, images
from apps.sandboxes.errors import SandboxError
from apps.sandboxes.models import BaseImage


def is_irreplaceable(base: BaseImage) -> bool:
    """The containerd image store makes a repository digest from the id, wherever the image came from."""
    return not base.repo_digest or (base.repo_digest.endswith(f"@{base.digest}") and not base.pulled)


def is_stored(base: BaseImage) -> bool:
    return not layer_store.lacking([base.digest, *base.layers])


def store(base: BaseImage) -> None:
    image = images.find(base.digest)
    if image is None:
        raise SandboxError("The engine no longer has it.")
    layer_store.require_room(image)
    lacking = layer_store.lacking([base.digest, *base.layers])
    if not layer_store.take(image.id, lacking, math.inf, partial(_known_as, base)):
        raise SandboxError("The engine's export of it lacks one of its parts.")


def _known_as(base: BaseImage, digest: str, content: IO[bytes]) -> str:
    if digest in base.layers:
        return digest
    with suppress(ValueError, LookupError, TypeError):
        if json.loads(content.read(16 * MIB))["rootfs"]["diff_ids"] == base.layers:
            content.seek(0)
            return base.digest
    return ""


def load(base: BaseImage, tag: str) -> None:
    """Put that very image into the engine. Its id depends on the image store, so it needs a tag."""
    names = {digest: digest.removeprefix("sha256:") for digest in (base.digest, *base.layers)}
    layers = [names[digest] for digest in base.layers]
    manifest = [{"Config": names[base.digest], "RepoTags": [tag], "Layers": layers}]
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
