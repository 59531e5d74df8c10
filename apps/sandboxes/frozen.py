"""The files of a knowledge-work snapshot, for a grader that runs in another container."""

import tarfile
from typing import IO

from apps.jobs.errors import Failure
from apps.jobs.progress import Progress
from apps.sandboxes.box import MIB
from apps.sandboxes.freeze import copy_of
from apps.sandboxes.models import Snapshot

SIZE_LIMIT = 512 * MIB
MOST_FILES = 20_000


class TooLarge(Failure):
    """The solver can mend this by deleting files."""


def workspace_of(snapshot: Snapshot, progress: Progress) -> dict[str, bytes]:
    """Every regular file of the working folder, byte for byte. Symbolic links are left out."""
    sandbox = snapshot.sandbox
    with copy_of(snapshot, progress, start=False) as container:
        folder = container.entry(sandbox.cwd, limit=0)
        if folder is None or folder.kind != "folder":
            return {}
        with container.export(sandbox.cwd) as stream:
            return _regular_files(stream, "The workspace holds")


def databases_of(snapshot: Snapshot) -> dict[str, bytes]:
    """The systems' folder, as `<system>/state.db` and whatever lay beside it, write-ahead logs included."""
    with snapshot.databases.open("rb") as stored:
        return _regular_files(stored, "The systems hold")


def _regular_files(stream: IO[bytes], subject: str) -> dict[str, bytes]:
    """Named without the folder that the engine puts at the top of an export."""
    files: dict[str, bytes] = {}
    size = 0
    with tarfile.open(fileobj=stream, mode="r|*") as archive:
        for count, member in enumerate(archive):
            twin = files.get(member.linkname.partition("/")[2]) if member.islnk() else None
            size += member.size + len(twin or b"")
            if size > SIZE_LIMIT or count > MOST_FILES:
                raise TooLarge(f"{subject} more than {SIZE_LIMIT // MIB} MB or {MOST_FILES:,} files.")
            file = archive.extractfile(member) if member.isfile() else None
            if (content := file.read() if file else twin) is not None:
                files[member.name.partition("/")[2]] = content
    return files
