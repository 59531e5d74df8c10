"""The trajectory files among loose files, folders and zip archives, each with its trial's result."""

import os
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from apps.api.trajectories.importing import archives, limits
from apps.api.trajectories.importing.archives import SUFFIXES
from apps.decoding import as_text
from apps.jobs.errors import Failure

TRAJECTORY, RESULT = PurePosixPath("agent/trajectory.json"), "result.json"
HARBORS_OWN = (RESULT, "config.json", "lock.json")
# An encrypted member raises RuntimeError, as does an unknown method of compression.
_UNREADABLE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class File:
    name: str
    opener: Callable[[], IO[bytes]]

    def read(self) -> bytes:
        try:
            with self.opener() as file:
                content = file.read(limits.FILE_BYTES + 1)
        except _UNREADABLE as error:
            raise Failure(f"It cannot be read: {getattr(error, 'strerror', None) or error}.") from None
        if len(content) > limits.FILE_BYTES:
            raise Failure(f"A file holds at most {limits.FILE_BYTES // 2**20} MB.")
        return content


@dataclass(frozen=True)
class Found:
    """A result without a trajectory is a job's, or that of a trial whose agent wrote none."""

    trajectory: File | None
    result: File | None = None


Finding = Found | tuple[str, Failure]


def on_disk(paths: Sequence[Path], opened: ExitStack) -> Iterator[Finding]:
    for path in paths:
        if path.is_dir():
            yield from _in_tree(as_text(str(path)), _walk(path))
        elif path.suffix.lower() == ".zip":
            yield from _in_archive(_file(path), opened)
        else:
            whole = path.absolute()
            result = whole.parent.parent / RESULT
            is_trial = whole.match(str(TRAJECTORY)) and result.is_file()
            yield Found(_file(path), _file(result) if is_trial else None)


def uploaded(files: Sequence[File], opened: ExitStack) -> Iterator[Finding]:
    """A browser sends no folders, so a result goes with a trajectory only if they are sent as a pair."""
    results = [file for file in files if file.name == RESULT]
    if len(files) == 2 and len(results) == 1 and not any(map(is_archive, (file.name for file in files))):
        yield Found(next(file for file in files if file.name != RESULT), results[0])
        return
    for file in files:
        yield from _in_archive(file, opened) if is_archive(file.name) else [Found(file)]


def is_archive(name: str) -> bool:
    return name.lower().endswith(".zip")


def _file(path: Path) -> File:
    return File(as_text(str(path)), lambda: path.open("rb"))


def _walk(folder: Path) -> dict[PurePosixPath, File]:
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    wanted = (path for path in paths if path.suffix.lower() in SUFFIXES and path.is_file())
    return {PurePosixPath(path.relative_to(folder).as_posix()): _file(path) for path in wanted}


def _in_archive(file: File, opened: ExitStack) -> Iterator[Finding]:
    """Nothing is unpacked to the disk, so a member's name is only a name."""
    try:
        archive = opened.enter_context(archives.opened(opened.enter_context(file.opener())))
    except Failure as failure:
        yield file.name, failure
        return
    except (*_UNREADABLE, ValueError) as error:
        yield file.name, Failure(f"It cannot be read: {getattr(error, 'strerror', None) or error}.")
        return
    members = {PurePosixPath(name.replace("\\", "/")): name for name in archive.namelist()}
    tree = {
        path: File(f"{file.name}/{path}", partial(archive.open, name))
        for path, name in members.items()
        if path.suffix.lower() in SUFFIXES
    }
    yield from _in_tree(file.name, tree)


def _in_tree(name: str, tree: Mapping[PurePosixPath, File]) -> Iterator[Finding]:
    """A trial's folder also holds its agent's and its verifier's own JSON, which is passed over."""
    paths = sorted(
        path for path in tree if not any(part.startswith((".", "__MACOSX")) for part in path.parts)
    )
    trials = {path.parent.parent for path in paths if path.match(str(TRAJECTORY))}
    found = []
    for path in paths:
        if path.match(str(TRAJECTORY)):
            found.append(Found(tree[path], tree.get(path.parent.parent / RESULT)))
        elif trials.intersection(path.parents):
            continue
        elif path.name == RESULT:
            found.append(Found(None, tree[path]))
        elif path.name not in HARBORS_OWN and not _is_a_trials(path, tree):
            found.append(Found(tree[path]))
    yield from found
    if not any(each.trajectory for each in found):
        yield name, Failure("It holds no trajectory: no agent/trajectory.json, and no other .json file.")


def _is_a_trials(path: PurePosixPath, tree: Mapping[PurePosixPath, File]) -> bool:
    folders = (each for each in path.parents if each.name in ("agent", "verifier", "artifacts"))
    return any(folder.parent / RESULT in tree for folder in folders)
