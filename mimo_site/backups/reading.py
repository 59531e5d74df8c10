"""Opening an archive, and making sure that it is ours and whole."""

import hashlib
import json
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from pydantic import ValidationError

from apps.jobs.errors import Failure
from apps.jobs.progress import Progress
from apps.sandboxes.box import MIB
from mimo_site.backups import manifest
from mimo_site.backups.manifest import Manifest

MANIFEST_LIMIT = 1024 * MIB  # some five million files
ANOTHER_COPY = "Use another copy of it."
UPGRADE = "Upgrade MiMo Console, and restore it then."
# zipfile raises RuntimeError for a password and for a compression that it lacks.
UNREADABLE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, OSError, ValueError)


class Reader:
    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self.path, self.archive = path, archive
        # Somebody who unpacks an archive and packs it again usually packs the folder.
        found = [name for name in archive.namelist() if name.split("/", 1)[-1] == manifest.NAME]
        if not found:
            raise Failure(
                f"{path} is not a backup of MiMo Console: it has no {manifest.NAME}. "
                "If the backup is inside it, unpack that first."
            )
        self.folder = min(found, key=len).removesuffix(manifest.NAME)
        self.manifest = self._manifest()

    def open(self, name: str) -> IO[bytes]:
        return self.archive.open(self.folder + name)

    def verify(self, progress: Progress) -> None:
        members = self.manifest.members
        done, total = 0, sum(member.size for member in members.values())
        for name in {*members, *map(manifest.rows_of, self.manifest.tables)}:
            if "\0" in name or "\\" in name or {"", ".", ".."} & set(name.split("/")):
                raise Failure(f"{self.path} names a file outside its folder, {name!r}. It cannot be trusted.")
            if name not in members:
                raise Failure(f"{self.path} is damaged: {name} has no checksum. {ANOTHER_COPY}")
        for name, member in members.items():
            progress("Checking the archive", done, total, "bytes")
            with self._checking(name):
                if self.archive.getinfo(self.folder + name).file_size != member.size:
                    raise ValueError("its size has changed")
                with self.open(name) as file:
                    if checksum(file) != member.sha256:
                        raise ValueError("its checksum has changed")
            done += member.size

    def _manifest(self) -> Manifest:
        with self._checking(manifest.NAME), self.open(manifest.NAME) as file:
            said = json.loads(file.read(MANIFEST_LIMIT))
        if not isinstance(said, dict) or said.get("kind") != manifest.KIND:
            raise Failure(f"{self.path} is not a backup of MiMo Console: its manifest is another program's.")
        if isinstance(said.get("format"), int) and said["format"] > manifest.FORMAT:
            raise Failure(f"{self.path} is in format {said['format']}, from a later version. {UPGRADE}")
        try:
            return Manifest.model_validate(said)
        except ValidationError as error:
            place = ".".join(map(str, error.errors()[0]["loc"]))
            raise Failure(
                f"{self.path} is damaged: its manifest has no valid {place}. {ANOTHER_COPY}"
            ) from None

    @contextmanager
    def _checking(self, name: str) -> Iterator[None]:
        try:
            yield
        except KeyError:
            raise Failure(f"{self.path} is damaged: it lacks {name}. {ANOTHER_COPY}") from None
        except UNREADABLE as error:
            raise Failure(
                f"{self.path} is damaged: {name} is not as written ({error}). {ANOTHER_COPY}"
            ) from None


@contextmanager
def reading(path: Path) -> Iterator[Reader]:
    if path.exists() and not path.is_file():
        raise Failure(f"{path} is a folder or a pipe. Give the file that `mimo-console backup` wrote.")
    try:
        file = path.open("rb")
    except OSError as error:
        raise Failure(f"Cannot read {path}: {error.strerror}.") from None
    with file:
        is_zip = file.read(2) == b"PK"
        try:
            archive = zipfile.ZipFile(file)
        except UNREADABLE:
            raise Failure(
                f"{path} is cut short or damaged at its end. {ANOTHER_COPY}"
                if is_zip or not path.stat().st_size
                else f"{path} is not a backup of MiMo Console, which is a zip file. "
                "If it was compressed or packed again, as by gzip or tar, undo that first."
            ) from None
        yield Reader(path, archive)


def checksum(file: IO[bytes]) -> str:
    digest = hashlib.sha256()
    while block := file.read(MIB):
        digest.update(block)
    return digest.hexdigest()
