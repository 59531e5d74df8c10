"""From a folder's files to a TaskFolder. The same files always give the same one."""

import hashlib
import os
import shutil
import tarfile
import tempfile
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from apps.jobs.progress import Progress
from apps.tasks.folders import checks, disk
from apps.tasks.models import Task, TaskFolder


def store(task: Task, files: dict[str, Path], key: str, progress: Progress) -> TaskFolder:
    """The caller holds the task's lock. It is the copy that is checked, as the original may be changing."""
    for abandoned in settings.MIMO_HOME.glob(f".folder-{key}-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    with (
        tempfile.TemporaryDirectory(dir=settings.MIMO_HOME, prefix=f".folder-{key}-") as scratch,
        tempfile.TemporaryFile(dir=settings.MIMO_HOME) as archive,
    ):
        copy = Path(scratch)
        disk.copy(files, copy, progress)
        progress("Checking the task's folder")
        ports, rubric = checks.check(copy, list(files))
        digest = _pack(task.pk, copy, [name for name in sorted(files) if (copy / name).exists()], archive)
        name = f"folders/{digest}.tar"
        known = TaskFolder.objects.filter(pk=digest).first()
        if known and is_kept(known):
            return known
        _save(name, File(archive))
    made = {"task": task, "archive": name, "ports": ports, "rubric_content": rubric.model_dump(mode="json")}
    return TaskFolder.objects.get_or_create(id=digest, defaults=made)[0]


def _save(name: str, archive: File) -> None:
    """The task's lock holds for one machine. Another may be storing the same bytes, or already using them."""
    archive.size = archive.seek(0, os.SEEK_END)
    if default_storage.exists(name):
        if default_storage.size(name) == archive.size:
            return
        default_storage.delete(name)  # what a crash left
    if (saved := default_storage.save(name, archive)) != name:
        default_storage.delete(saved)


def is_kept(folder: TaskFolder) -> bool:
    return default_storage.exists(folder.archive.name or "")


def _pack(task_id: str, folder: Path, names: list[str], target: IO[bytes]) -> str:
    digest = hashlib.sha256(task_id.encode())
    with tarfile.open(fileobj=target, mode="w") as archive:
        for name in names:
            member = tarfile.TarInfo(name)
            member.size = (folder / name).stat().st_size
            with (folder / name).open("rb") as file:
                digest.update(b"\0" + name.encode() + b"\0" + hashlib.file_digest(file, "sha256").digest())
                file.seek(0)
                archive.addfile(member, file)
    return digest.hexdigest()
