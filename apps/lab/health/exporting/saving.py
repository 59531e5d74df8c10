"""Putting an export of the mended tasks in its place, whole or not at all."""

import tempfile
import zipfile
from pathlib import Path

from apps.jobs.errors import Failure
from apps.jobs.progress import Progress, silent
from apps.lab.health.exporting import dataset


def save(path: Path, progress: Progress = silent) -> dataset.Written:
    """As a new folder or, if the name says so, a zip file of one."""
    path, zipped = path.resolve(), path.suffix.lower() == ".zip"
    if path.exists() and (zipped or not path.is_dir() or any(path.iterdir())):
        raise Failure(f"{path} already exists, and an export overwrites nothing. Give a new name.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".export-") as scratch:
        folder = Path(scratch) / "tasks"
        folder.mkdir()
        written = dataset.write(folder, progress)
        (_zip(folder, progress) if zipped else folder).replace(path)
    return written


def _zip(folder: Path, progress: Progress) -> Path:
    files, target = sorted(path for path in folder.rglob("*") if path.is_file()), folder.with_suffix(".zip")
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for done, path in enumerate(files):
            progress("Packing", done, len(files), "files")
            archive.write(path, path.relative_to(folder))
    return target
