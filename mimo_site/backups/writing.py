"""Writing an archive, which gets its name only once it is whole and on the disk."""

import hashlib
import os
import tempfile
import time
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from mimo_site.backups import manifest
from mimo_site.backups.manifest import Manifest, Member


class Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.members: dict[str, Member] = {}

    def add(self, name: str, blocks: Iterable[bytes]) -> None:
        entry = zipfile.ZipInfo(name, time.gmtime()[:6])
        entry.external_attr = 0o100600 << 16
        entry.compress_type = zipfile.ZIP_STORED if name.endswith(".gz") else zipfile.ZIP_DEFLATED
        digest, size = hashlib.sha256(), 0
        with self.archive.open(entry, "w", force_zip64=True) as member:
            for block in blocks:
                digest.update(block)
                size += member.write(block)
        self.members[name] = Member(size=size, sha256=digest.hexdigest())

    def finish(self, contents: Manifest) -> None:
        self.add(manifest.NAME, [contents.model_dump_json(indent=1).encode()])


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """Only its owner may read it: it holds hidden tests and password hashes."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name[:40]}.", suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            with zipfile.ZipFile(file, "w") as archive:
                yield Writer(archive)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
