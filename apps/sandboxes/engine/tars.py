"""The tar streams in which the engine gives and takes files."""

import io
import stat
import tarfile
import time
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import IO

from apps.paths import stays_inside
from apps.sandboxes.box import Entry
from apps.sandboxes.errors import SandboxError


def first_entry(stream: IO[bytes], limit: int) -> Entry:
    """A file larger than `limit` comes without its content."""
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        member = archive.next()
        if member is None:  # a socket
            return Entry("other", 0, 0, None)
        mode = stat.S_IMODE(member.mode)
        if member.issym():
            return Entry("link", mode, 0, member.linkname.encode(errors="surrogateescape"))
        if not member.isfile():
            return Entry("folder" if member.isdir() else "other", mode, 0, None)
        file = archive.extractfile(member) if member.size <= limit else None
        return Entry("file", mode, member.size, file.read() if file else None)


def replacing_folder(path: str, files: Mapping[str, bytes], mode: int) -> IO[bytes]:
    """Unpacked at the root, it leaves the folder with these files and nothing else."""
    if stray := [name for name in files if not stays_inside(name)]:
        raise SandboxError(f"{stray[0]!a} is not a name inside {path}, so nothing was written.")
    root = PurePosixPath(path).relative_to("/")
    folders = {parent for name in files for parent in (root / name).parents if root in parent.parents}
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:

        def add(name: PurePosixPath, content: bytes | None) -> None:
            member = tarfile.TarInfo(str(name))
            member.mode, member.size = 0o755 if content is None else mode, len(content or b"")
            member.type = tarfile.DIRTYPE if content is None else tarfile.REGTYPE
            member.mtime = int(time.time())
            archive.addfile(member, io.BytesIO(content or b""))

        for parent in reversed(root.parents[:-1]):
            add(parent, None)
        add(root, b"")  # unpacking a file over the folder removes it, with all that it held
        for folder in [root, *sorted(folders)]:
            add(folder, None)
        for name, content in files.items():
            add(root / name, content)
    buffer.seek(0)
    return buffer


def build_context(files: dict[str, bytes]) -> bytes:
    """A file is executable if it starts with `#!`."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as tar:
        for name, data in sorted(files.items()):
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(data), 0o755 if data.startswith(b"#!") else 0o644
            entry.mtime = 1_700_000_000  # Zip tools refuse the default, which is in 1970.
            tar.addfile(entry, io.BytesIO(data))
    return packed.getvalue()
