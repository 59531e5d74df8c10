"""What a fresh sandbox holds. Only its own paths are ever sent to it."""

import io
import tarfile
from collections.abc import Iterable, Mapping
from importlib.resources import files

from apps.jobs.errors import Failure
from apps.sandboxes.box import MIB, Box, Result
from apps.sandboxes.shell import BASH

SECONDS = 900
NO_GIT = 77
OUTPUT_LIMIT = 256 * MIB
UNREADABLE = "The sandbox's files could not be read, so it was not searched for leaks."


def inventory(box: Box) -> dict[str, int]:
    """The size of every regular file."""
    listed = _run(box, ["find", "/", "-xdev", "-type", "f", "-printf", r"%s %p\0"])
    rows = (row.partition(" ") for row in listed.output.decode(errors="surrogateescape").split("\0") if row)
    if not (sizes := {path: int(size) for size, _, path in rows}):
        raise Failure(UNREADABLE)
    return sizes


def contents(box: Box, paths: Iterable[str]) -> dict[str, bytes]:
    command = ["tar", "--create", "--absolute-names", "--hard-dereference", "--null", "--files-from=-"]
    packed = _run(box, command, stdin=_joined(paths))
    try:
        with tarfile.open(fileobj=io.BytesIO(packed.output), mode="r:") as archive:
            opened = ((member.name, archive.extractfile(member)) for member in archive if member.isfile())
            return {name: file.read() for name, file in opened if file}
    except tarfile.TarError as error:
        raise Failure(UNREADABLE) from error


def git_folders(sizes: Mapping[str, int]) -> list[str]:
    heads = (path.removesuffix("/HEAD") for path in sizes if path.endswith("/HEAD"))
    return [store for store in heads if f"{store}/config" in sizes]


def later_history(box: Box, cwd: str, stores: Iterable[str]) -> list[str] | None:
    """None if the image has no git."""
    script = files(__package__).joinpath("history.sh").read_text()
    found = _run(box, [BASH, "-c", script], cwd, _joined(stores))
    if found.exit_code == NO_GIT:
        return None
    rows = (row.partition(" ") for row in found.output.decode(errors="replace").split("\0") if row)
    return [f"{store} holds later history: {count} commit{'s' * (count != '1')}." for count, _, store in rows]


def _joined(paths: Iterable[str]) -> bytes:
    return "".join(f"{path}\0" for path in paths).encode(errors="surrogateescape")


def _run(box: Box, command: list[str], cwd: str = "/", stdin: bytes | None = None) -> Result:
    result = box.run(command, cwd=cwd, stdin=stdin, timeout=SECONDS, limit=OUTPUT_LIMIT)
    if result.exit_code is None or result.dropped:
        raise Failure(UNREADABLE)
    return result
