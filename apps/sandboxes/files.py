"""Reading and writing a sandbox's files as bytes. Paths are absolute."""

import hashlib
import io
import posixpath
from dataclasses import dataclass

from apps.jobs.errors import Failure
from apps.sandboxes.box import MIB, Box
from apps.sandboxes.engine.containers import Container
from apps.sandboxes.errors import RESTART, SandboxError
from apps.sandboxes.shell import script

TRANSFER_LIMIT = 100 * MIB
LISTING_LIMIT = 64 * MIB
PATH_LIMIT = 4096

ANY = "any"
ABSENT = "none"


class FileError(Failure):
    def __init__(self, message: str, code: str = "refused") -> None:
        super().__init__(message)
        self.code = code


# By the exit codes of files.sh.
_REFUSALS = {
    64: ("missing", "{path} does not exist."),
    65: ("not_a_file", "{path} is not a regular file."),
    66: ("too_large", "{path} is larger than {megabytes:g} MB."),
    67: ("changed", "{path} has changed in the sandbox, or already exists. Nothing was written."),
    68: ("not_a_folder", "{path} is not a folder."),
}


@dataclass(frozen=True)
class Listed:
    name: str
    kind: str
    link: bool
    size: int


def resolve(cwd: str, path: str) -> str:
    if "\0" in path or len(path) > PATH_LIMIT:
        raise FileError(f"A path holds no NUL character, and at most {PATH_LIMIT} others.")
    # normpath keeps exactly two leading slashes.
    return "/" + posixpath.normpath(posixpath.join(cwd, path)).lstrip("/")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def read(box: Box, path: str, limit: int = TRANSFER_LIMIT) -> bytes:
    return _call(box, "read", path, limit, limit=limit)


def write(box: Box, path: str, content: bytes, expected: str = ANY) -> None:
    """Write only if the file has the `expected` digest, or is ABSENT."""
    _call(box, "write", path, len(content), expected, stdin=content)


def digests(box: Box, paths: list[str]) -> list[str | None]:
    lines = _call(box, "digests", *paths).decode(errors="replace").splitlines() if paths else []
    return [None if line == ABSENT else line for line in lines]


def listing(box: Box, folder: str) -> list[Listed]:
    """Folders first, then by name."""
    entries = []
    for record in _call(box, "list", folder, limit=LISTING_LIMIT).decode(errors="replace").split("\0")[:-1]:
        target, own, size, name = record.split(" ", 3)
        entries.append(Listed(name, {"d": "folder", "f": "file"}.get(target, "other"), own == "l", int(size)))
    return sorted(entries, key=lambda entry: (entry.kind != "folder", entry.name.casefold()))


def search(box: Box, cwd: str, query: str, most: int) -> list[str]:
    """Paths that hold every word of the query, those that hold it in their last part first."""
    listed = box.run(script("changes", "list"), cwd=cwd, limit=LISTING_LIMIT).output
    words = query.casefold().split()
    paths = {path for path in listed.decode(errors="replace").split("\0") if path}
    found = (path for path in paths if all(word in path.casefold() for word in words))

    def rank(path: str) -> tuple[bool, int, str]:
        return not all(word in posixpath.basename(path).casefold() for word in words), len(path), path

    return sorted(found, key=rank)[:most]


def copy(source: Container, target: Container, path: str) -> None:
    """Make a path in the target what it is in the source, or remove it if it is not there."""
    archive = _packed(source, path) if source.entry(path, limit=0) else None
    if not target.run(["rm", "-rf", "--", path]).ok:
        raise FileError(f"{path} could not be removed.")
    if archive:
        target.run(["mkdir", "-p", "--", posixpath.dirname(path)])
        target.unpack(posixpath.dirname(path), archive)


def transfer(source: Container, target: Container, path: str) -> None:
    """Lay a path of the source over the target's, without any program of either."""
    target.unpack(posixpath.dirname(path), _packed(source, path))


def _packed(source: Container, path: str) -> io.BytesIO:
    with source.export(path) as stream:
        archive = stream.read(TRANSFER_LIMIT + 1)
    if len(archive) > TRANSFER_LIMIT:
        raise FileError(f"{path} is larger than {TRANSFER_LIMIT // MIB} MB.", "too_large")
    return io.BytesIO(archive)


def _call(
    box: Box, action: str, path: str, *rest: object, stdin: bytes | None = None, limit: int = MIB
) -> bytes:
    result = box.run(script("files", action, path, *rest), stdin=stdin, limit=limit)
    if result.exit_code is None:
        raise SandboxError("The sandbox did not answer in time. If it stays busy, restart it.")
    if refusal := _REFUSALS.get(66 if result.dropped else result.exit_code):
        raise FileError(refusal[1].format(path=path, megabytes=limit / MIB), refusal[0])
    if not result.ok and b"fork: " in result.errors:
        raise SandboxError(f"The sandbox has no room for another process. {RESTART}")
    if not result.ok:
        cause = result.errors.decode(errors="replace").strip()[-300:] or f"exit code {result.exit_code}"
        raise FileError(f"Could not {action} {path}: {cause}")
    return result.output
