"""Finding and copying the files of a task's folder, without following a link out of the dataset."""

import hashlib
import os
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path

from apps.jobs.errors import Failure
from apps.jobs.progress import Progress

MAX_BYTES = 1000 * 10**6
MAX_FILES = 10_000


class Unusable(Failure):
    """What is wrong with a folder, as the rest of a sentence about it. It quotes nothing hidden."""


class Incomplete(Unusable):
    def __init__(self, problem: str) -> None:
        super().__init__(f"is incomplete: {problem}. Download the folder again")


class Unfinished(Incomplete):
    """Nothing is known to be wrong with the dataset's own folder."""


def is_litter(name: str) -> bool:
    """Whether a file manager, Python or SQLite left this beside the dataset's files."""
    parts = name.split("/")
    if parts[0] == "workspace":
        return parts[-1] == ".DS_Store"
    return name.endswith("-shm") or any(part.startswith(".") or part == "__pycache__" for part in parts)


def refuse_excess(files: int, size: int) -> None:
    if files > MAX_FILES or size > MAX_BYTES:
        raise Unusable(f"is over the limit of {MAX_FILES:,} files and {MAX_BYTES // 10**6:,} MB")


def survey(folder: Path, dataset: Path) -> dict[str, Path]:
    """Each file's name in the folder, and where its content is. Empty if there is no such folder."""
    dataset = dataset.resolve()
    allowed = [dataset]
    if dataset.parent.name == "snapshots":
        # A cache keeps contents in blobs/, beside snapshots/ or shared between its repositories.
        cached = dataset.parent.parent
        allowed += [(cached / "blobs").resolve(), (cached.parent / "blobs").resolve()]
    files, size = {}, 0
    if folder.is_dir():
        real = _followed(folder, "the folder itself", allowed)
        for name, path in _walk(real, allowed):
            files[name] = path
            size += path.stat().st_size
            refuse_excess(len(files), size)
    return dict(sorted(files.items()))


def stamp(files: dict[str, Path]) -> str:
    """Differs once any file has been written, even if its size and modification time were put back."""
    found = ((name, path.stat()) for name, path in files.items())
    facts = [(name, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for name, each in found]
    return hashlib.sha256(ascii(facts).encode()).hexdigest() if files else ""


def copy(files: dict[str, Path], target: Path, progress: Progress) -> None:
    for done, (name, path) in enumerate(files.items()):
        progress("Copying the task's folder", done, len(files), "files")
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target / name)


def _walk(folder: Path, allowed: list[Path]) -> Iterator[tuple[str, Path]]:
    waiting, entries = [("", folder)], 0
    while waiting:
        prefix, parent = waiting.pop()
        for path in parent.iterdir():
            name = prefix + path.name
            if is_litter(name):
                continue
            if os.fsencode(name).decode(errors="replace") != name:
                raise Unusable(f"has a file whose name is not UTF-8, {name!a}. Unpack the dataset again")
            real = _followed(path, name, allowed) if path.is_symlink() else path
            mode = real.stat().st_mode
            if stat.S_ISREG(mode):
                # Solvers get the workspace, so a link in it must not lead to a rubric or a database.
                if real != path and name.startswith("workspace/") and _is_hidden(real, folder, allowed[0]):
                    raise Unusable(f"has a link, {name}, that leads out of the workspace. Put the file there")
                yield name, real
            elif stat.S_ISDIR(mode) and real == path:
                entries += 1
                refuse_excess(entries, 0)
                waiting.append((name + "/", path))
            else:
                raise Unusable(f"has {name}, which is a link to a folder or a special file. Replace it")


def _is_hidden(real: Path, folder: Path, dataset: Path) -> bool:
    in_a_task = real.is_relative_to(folder) or real.is_relative_to(dataset / "general" / "envs")
    return in_a_task and not real.is_relative_to(folder / "workspace")


def _followed(path: Path, name: str, allowed: list[Path]) -> Path:
    real = Path(os.path.realpath(path))
    if not any(real.is_relative_to(root) for root in allowed):
        raise Unusable(f"has a link that leads out of the dataset: {name}. Put a copy in its place")
    if not real.exists():
        raise Incomplete(f"{name} is a link to a file that is gone")
    return real
