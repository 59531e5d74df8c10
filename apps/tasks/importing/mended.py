"""Files of mended tasks, as the lab exports them: they drop nothing, and may only repeat amendments."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django.db import transaction

from apps.jobs.errors import Failure
from apps.tasks import amendments
from apps.tasks.folders import checks, disk, storing
from apps.tasks.models import CurrentFolder, Standing, Task
from apps.tasks.music import carrying, corrections
from apps.tasks.specs import GeneralSpec, MusicSpec, Spec

NOTE = "Came with the imported row."
Changes = dict[str, Any]


def as_row(spec: Spec, changes: Mapping[str, Any]) -> tuple[Spec, Changes]:
    """What a mended task's row says: its spec, and the corrections that no field of a spec holds."""
    if isinstance(spec, MusicSpec):
        return carrying.carried(spec, changes)
    return amendments.amended_spec(spec, changes), {}


def is_here(spec: Spec, carried: Changes, dataset: Path) -> bool:
    """Whether this is the task's revision, bare or with an amendment that has been in force.

    Imported as a new revision, it would hide later amendments and could not be undone.
    """
    task = Task.objects.exclude(standing=Standing.DROPPED).filter(pk=spec.id).first()
    if task is None:
        return False
    promoted = task.revision.amendments.exclude(promotions=None).values_list("changes", flat=True)
    states: list[Changes] = [{}, *promoted]
    states = [changes for changes in states if as_row(task.revision.spec, changes) == (spec, carried)]
    if states and isinstance(spec, GeneralSpec):
        return _same_folder(task, states, dataset / spec.folder, dataset)
    return bool(states)


@transaction.atomic
def put_in_force(task_id: str, carried: Changes) -> bool:
    """Unless they have been in force before, so that importing again does not undo a lead's work."""
    revision = corrections.locked(Task.objects.get(pk=task_id).revision)
    if carried in revision.amendments.exclude(promotions=None).values_list("changes", flat=True):
        return False
    return corrections.put_in_force(revision, carried, None, NOTE) is not None


def _same_folder(task: Task, states: list[Changes], path: Path, dataset: Path) -> bool:
    current = CurrentFolder.objects.filter(task=task).first()
    if current is None or not storing.is_kept(current.folder):
        return False
    try:
        files = disk.survey(path, dataset)
        if not files:
            return True
        rubric, stored = checks.read_rubric(path / checks.RUBRIC), current.folder.files()
        return (
            any(amendments.amended_rubric(current.folder, changes) == rubric for changes in states)
            and files.keys() == stored.keys()
            and all(files[name].read_bytes() == stored[name] for name in files.keys() - {checks.RUBRIC})
        )
    except (Failure, OSError):
        return False  # it is reported when the folder is needed
