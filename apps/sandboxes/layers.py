"""Reading the tar formats of images and layers. Nothing here is ever unpacked on the host."""

import gzip
import hashlib
import posixpath
import shutil
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from apps.paths import stays_inside
from apps.sandboxes.box import MIB

WHITEOUT = ".wh."
OPAQUE = ".wh..wh..opq"
GZIP_MAGIC = b"\x1f\x8b"


def parts(image: IO[bytes], largest: float, spool: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """Each file of an exported image up to a size, unpacked, with its digest.

    Engines name and order these differently, and compress them or not, so a layer is known by its content.
    """
    with tarfile.open(fileobj=image, mode="r|", bufsize=MIB) as archive:
        for member in archive:
            source = archive.extractfile(member) if member.isfile() and member.size <= largest else None
            if source is None:
                continue
            with tempfile.TemporaryFile(dir=spool) as file:
                packed = source.peek(2).startswith(GZIP_MAGIC)  # type: ignore[attr-defined]
                shutil.copyfileobj(gzip.GzipFile(fileobj=source, mode="rb") if packed else source, file, MIB)
                file.seek(0)
                digest = hashlib.file_digest(file, "sha256").hexdigest()
                file.seek(0)
                yield f"sha256:{digest}", file


def entries(layer: IO[bytes]) -> Iterator[tuple[str, tarfile.TarInfo | None, IO[bytes] | None]]:
    """A gzipped layer's absolute paths, each with its member and content, or with none if it is deleted.

    A folder that is deleted to be made afresh ends in a slash.
    """
    with tarfile.open(fileobj=layer, mode="r|gz") as source:
        while member := source.next():
            source.members.clear()  # type: ignore[attr-defined]  # a layer can have millions
            path = posixpath.normpath("/" + member.name.lstrip("/"))
            folder, name = posixpath.split(path)
            if not name.startswith(WHITEOUT):
                yield path, member, source.extractfile(member) if member.isfile() else None
            elif name == OPAQUE:
                if folder != "/":  # as the engine has it
                    yield f"{folder}/", None, None
            elif stays_inside(gone := name.removeprefix(WHITEOUT)):
                yield posixpath.join(folder, gone), None, None


def split(layer: IO[bytes], additions: IO[bytes]) -> list[str]:
    """Write a gzipped layer's files to a plain tar, and return the paths that it deletes first."""
    deletions = []
    with tarfile.open(fileobj=additions, mode="w", format=tarfile.PAX_FORMAT) as target:
        for path, member, content in entries(layer):
            if member is None:
                deletions.append(path.removesuffix("/"))
            else:
                target.addfile(member, content)
                target.members.clear()  # type: ignore[attr-defined]
    return deletions
