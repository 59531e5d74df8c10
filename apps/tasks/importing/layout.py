"""Finding the dataset's files among the paths that somebody gave."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from apps.jobs.errors import Failure
from apps.tasks.importing import mapping

REPOSITORY = "XiaomiMiMo/MiMo-V2.6-RL-oss"
_CACHED = "datasets--" + REPOSITORY.replace("/", "--")
_LEVELS_UP = 3


@dataclass(frozen=True)
class DataFile:
    path: Path
    folder: Path  # the dataset's top folder
    mappings: tuple[Path, ...]

    @property
    def name(self) -> str:
        return self.path.relative_to(self.folder).as_posix()

    @property
    def cached_revision(self) -> str:
        """The commit, if the file is in a Hugging Face cache."""
        return self.folder.name if self.folder.parts[-3:-1] == (_CACHED, "snapshots") else ""


def absolute(path: Path) -> Path:
    """Links are not followed: in a Hugging Face cache they lead to blobs with no name and no neighbours."""
    return Path(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111


def find(paths: Sequence[Path]) -> list[DataFile]:
    files: list[Path] = []
    given = []
    try:
        for path in map(absolute, paths):
            if path.is_dir():
                files += _in_folder(_snapshot(path))
            elif not path.exists() and not path.is_symlink():
                raise Failure(f"{path} does not exist. Give the dataset's folder or one of its files.")
            elif path.name == "task.toml":
                raise _harbor(path.parent)
            elif path.suffix.lower() == ".jsonl":
                given.append(path)
            else:
                files.append(path)
        if not files:
            raise Failure("No parquet file was given. Give the dataset's folder or its .parquet files.")
        return [_placed(path, given) for path in dict.fromkeys(files)]
    except OSError as error:
        raise Failure(f"{error.filename} cannot be read: {error.strerror}.") from None


def _snapshot(folder: Path) -> Path:
    """The current snapshot, if this is a Hugging Face cache or the dataset's folder in one."""
    for cache in (folder, folder / _CACHED, folder / "hub" / _CACHED):
        if not (cache / "snapshots").is_dir():
            continue
        main = cache / "refs" / "main"
        snapshots = sorted(path for path in (cache / "snapshots").iterdir() if path.is_dir())
        current = [path for path in snapshots if main.is_file() and path.name == main.read_text().strip()]
        if len(current or snapshots) > 1:
            raise Failure(f"{cache} holds several revisions. Give one of the folders in its snapshots/.")
        return (current or snapshots or [folder])[0]
    return folder


def _in_folder(folder: Path) -> list[Path]:
    # general/envs/ is not searched: it has 41,000 files, and a parquet file there is some task's document.
    files = [
        path
        for parent in (folder, folder / "general")
        if parent.is_dir()
        for path in sorted(parent.iterdir())
        if path.suffix.lower() == ".parquet" and not path.name.startswith(".")
    ]
    if files:
        return files
    if any(any(folder.glob(f"{level}task.toml")) for level in ("", "*/", "tasks/*/")):
        raise _harbor(folder)
    inner = next(folder.glob("*/*.parquet"), None)
    hint = f" Did you mean {inner.parent}?" if inner else ""
    raise Failure(f"{folder} has no code.parquet, music.parquet or general/train.parquet.{hint}")


def _harbor(folder: Path) -> Failure:
    return Failure(
        f"{folder} holds Harbor tasks (task.toml), which are a conversion of the dataset. "
        f"Import the parquet files of {REPOSITORY} instead, or use `import_tasks --hub`."
    )


def _placed(path: Path, given: list[Path]) -> DataFile:
    folder = path.parent.parent if path.parent.name == "general" else path.parent
    near = (parent / mapping.FILE_NAME for parent in path.parents[:_LEVELS_UP])
    found = [each for each in near if each.exists() or each.is_symlink()]
    return DataFile(path, folder, tuple(given or found[:1]))
