"""Getting a knowledge-work task's folder: from the console's own store, the dataset's folder or the Hub."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from django.conf import settings
from django.db import transaction
from filelock import FileLock, Timeout

from apps.jobs.errors import Failure
from apps.jobs.progress import Progress, silent
from apps.tasks.folders import disk, storing
from apps.tasks.models import CurrentFolder, Task, TaskFolder
from apps.tasks.specs import GeneralSpec

WHAT_TO_DO = "Download that folder of the dataset, or run `import_tasks --hub` to have it fetched when needed"
SHARE_IT = "Run `fetch_folders --all` where the dataset is, or mount it at the same path on every machine."


class BadFolder(Failure):
    """The dataset lacks the task's folder, or has it malformed."""


class Whereabouts(StrEnum):
    HERE = "here"
    HUB = "hub"
    ELSEWHERE = "elsewhere"  # in a dataset that this machine of a team does not see
    MISSING = "missing"


@dataclass(frozen=True)
class Place:
    name: str  # from the dataset's top
    dataset: Path | None
    hub_revision: str

    @property
    def path(self) -> Path | None:
        return self.dataset / self.name if self.dataset else None

    def is_downloading(self) -> bool:
        """`hf download --local-dir` keeps unfinished files here."""
        unfinished = self.dataset / ".cache/huggingface/download" / self.name if self.dataset else None
        return unfinished is not None and any(unfinished.rglob("*.incomplete"))

    def is_elsewhere(self) -> bool:
        return settings.MIMO_TEAM and self.dataset is not None and not self.dataset.is_dir()

    def files(self) -> dict[str, Path]:
        return disk.survey(self.dataset / self.name, self.dataset) if self.dataset else {}


def obtain(task: Task, progress: Progress = silent) -> TaskFolder:
    """The task's folder as the dataset has it now or, if the dataset is out of reach, as it last was."""
    place = _place(task)
    try:
        with _lock(task, progress):
            return _obtain(task, place, progress)
    except disk.Unusable as problem:
        kind = Failure if isinstance(problem, disk.Unfinished) else BadFolder
        raise kind(f"The task's folder, {place.name}, {problem}.") from None
    except OSError as error:
        raise Failure(
            f"The task's folder, {place.name}, cannot be copied: {error.strerror}. "
            "Check its permissions, and the free space in MIMO_HOME."
        ) from None


def has_folder(task: Task) -> bool:
    return isinstance(task.revision.spec, GeneralSpec)


def whereabouts(task: Task) -> Whereabouts:
    """Quick enough for a page. It asks no server, and does not check what the folder holds."""
    place, current = _place(task), _current(task)
    if (
        current
        and current.revision_id == task.revision_id
        and place.hub_revision in ("", current.hub_revision)
    ):
        return Whereabouts.HERE
    try:
        if place.path and any(place.path.iterdir()):
            return Whereabouts.HERE
    except OSError:
        pass
    if place.hub_revision:
        return Whereabouts.HUB
    return Whereabouts.ELSEWHERE if place.is_elsewhere() else Whereabouts.MISSING


def _obtain(task: Task, place: Place, progress: Progress) -> TaskFolder:
    current = _current(task)
    same_origin = current if current and current.hub_revision == place.hub_revision else None
    if same_origin and same_origin.hub_stamp:
        return _reuse(task, same_origin)
    files = place.files()
    stamp = disk.stamp(files)
    if same_origin and stamp == same_origin.disk_stamp:
        return _reuse(task, same_origin)
    # A copy that was stored under another brief may have another rubric.
    spare = current.folder if current and current.revision_id == task.revision_id else None
    absence: Failure = disk.Unusable(f"is not in the dataset folder that was imported. {WHAT_TO_DO}")
    if place.is_elsewhere():  # which is no fault of the task's
        absence = Failure(f"This machine does not see the dataset in {place.dataset}. {SHARE_IT}")
    if spare and same_origin and not files:
        return spare
    if place.hub_revision:
        # The Hub's client is slow to load.
        from apps.tasks.folders import remote

        try:
            listing = remote.survey(place.name, place.hub_revision, progress)
        except Failure as failure:
            absence = failure
        else:
            if current and current.hub_stamp == listing.stamp:
                return _note(task, place, current.folder, hub_stamp=listing.stamp)
            with remote.downloaded(listing, files, _key(task), progress) as whole:
                folder = storing.store(task, whole, _key(task), progress)
                return _note(task, place, folder, hub_stamp=listing.stamp)
    if files and place.path:
        if place.is_downloading():
            raise disk.Unfinished("its download has not finished")
        if not any(name.startswith("workspace/") for name in files):
            raise disk.Incomplete("it has no workspace/ with documents in it")
        return _note(task, place, storing.store(task, files, _key(task), progress), disk_stamp=stamp)
    if spare:
        return spare
    raise absence


def _reuse(task: Task, current: CurrentFolder) -> TaskFolder:
    if current.revision_id != task.revision_id:
        CurrentFolder.objects.filter(task=task).update(revision=task.revision_id)
    return current.folder


@transaction.atomic
def _note(
    task: Task, place: Place, folder: TaskFolder, disk_stamp: str = "", hub_stamp: str = ""
) -> TaskFolder:
    CurrentFolder(
        task=task,
        folder=folder,
        revision_id=task.revision_id,
        hub_revision=place.hub_revision,
        hub_stamp=hub_stamp,
        disk_stamp=disk_stamp,
    ).save()
    return folder


def _place(task: Task) -> Place:
    spec, source = task.revision.spec, task.source
    if not isinstance(spec, GeneralSpec):
        raise Failure(f"{task.pk} is not a knowledge-work task, so it has no folder.")
    if source is None:
        return Place(spec.folder, None, "")
    return Place(spec.folder, Path(source.folder), source.hub_revision)


def _current(task: Task) -> CurrentFolder | None:
    current = CurrentFolder.objects.select_related("folder").filter(task=task).first()
    return current if current and storing.is_kept(current.folder) else None


def _key(task: Task) -> str:
    """A file name for the task. Ids can differ only in case, which some file systems ignore."""
    return hashlib.sha256(task.pk.encode()).hexdigest()[:16]


@contextmanager
def _lock(task: Task, progress: Progress) -> Iterator[None]:
    lock = FileLock(settings.MIMO_HOME / "locks" / f"folder-{_key(task)}")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            progress("Waiting for the task's folder, which is already being fetched")
    try:
        yield
    finally:
        lock.release()
