"""The mended tasks, written as a dataset folder that the importer reads."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from apps.jobs.errors import Failure
from apps.jobs.progress import Progress, silent
from apps.lab.health.exporting import choosing, exclusion_list, mended_folders, mended_rows, originals
from apps.tasks import amendments, exclusions
from apps.tasks.folders.obtaining import obtain
from apps.tasks.importing import mapping, mended, parquet
from apps.tasks.importing.rows import Row
from apps.tasks.models import Task
from apps.tasks.specs import GeneralSpec, SandboxSpec

NOTHING = (
    "No task has been mended. Promote an amendment or mark a task as fixed, or export only the exclusions."
)


@dataclass
class Written:
    tasks: list[str] = field(default_factory=list)
    rebuilt: list[str] = field(default_factory=list)  # their original rows could not be had
    outgrown: list[str] = field(default_factory=list)  # their amendments are of another rubric

    @property
    def notes(self) -> list[str]:
        remarks = {
            "Written without unused fields, as the imported file is gone or changed": self.rebuilt,
            "Written without their amendments, as the dataset's rubric has changed": self.outgrown,
        }
        return [
            f"{words}: {', '.join(ids[:5])}{f' and {len(ids) - 5:,} more' * (len(ids) > 5)}."
            for words, ids in remarks.items()
            if ids
        ]


def write(target: Path, progress: Progress = silent) -> Written:
    """Into an empty folder. A task that cannot be written stops the export, which would pass for whole."""
    tasks = list(choosing.mended().select_related("revision").order_by("pk"))
    if not tasks:
        raise Failure(NOTHING)
    found = originals.find({task.pk: task.revision.spec for task in tasks}, progress)
    files: dict[str, list[Row]] = defaultdict(list)
    written, images = Written(), dict[str, str]()
    for done, task in enumerate(tasks):
        progress("Writing the mended tasks", done, len(tasks), "tasks")
        spec = task.revision.spec
        if task.pk not in found:
            written.rebuilt.append(task.pk)
        try:
            row = _row(task, found.get(task.pk) or mended_rows.rebuilt(spec))
            if isinstance(spec, GeneralSpec):
                _folder(task, target / spec.folder, written, progress)
        except Failure as failure:
            raise Failure(f"{task.pk} cannot be exported. {failure}") from None
        # Two imports may have given one alias different images.
        if (
            isinstance(spec, SandboxSpec)
            and images.setdefault(originals.alias_of(row), spec.image) != spec.image
        ):
            row = mended_rows.with_instance(row, {"docker_image": spec.image})
            images[spec.image] = spec.image
        files[mended_rows.LAYOUTS[spec.family].file].append(row)
        written.tasks.append(task.pk)
    for name, members in files.items():
        _parquet(members, target / name)
    if images:
        lines = (json.dumps({"dataset_image": a, "dockerhub_image": b}) + "\n" for a, b in images.items())
        (target / mapping.FILE_NAME).write_text("".join(lines), encoding="utf-8")
    (target / exclusions.FILE_NAME).write_text(exclusion_list.text(), encoding="utf-8")
    return written


def _row(task: Task, original: Row) -> Row:
    spec, carried = mended.as_row(task.revision.spec, amendments.changes_in_force(task.revision))
    row = mended_rows.mended(original, task.revision.spec, spec, carried)
    if not originals.reads_as(row, spec, carried):
        raise Failure("Its row would not import as it is graded here. Undo its amendment, or edit it.")
    return row


def _folder(task: Task, target: Path, written: Written, progress: Progress) -> None:
    folder = obtain(task, progress)
    amendment = amendments.in_force(task.revision, folder)
    if amendment is None and amendments.in_force(task.revision):
        written.outgrown.append(task.pk)
    mended_folders.write(folder, amendments.amended_rubric(folder, amendments.changes_of(amendment)), target)


def _parquet(members: list[Row], path: Path) -> None:
    import pyarrow.parquet  # slow to load

    try:
        # Unlike `from_pylist`, this takes the columns of every row and not only of the first.
        table = pyarrow.Table.from_struct_array(pyarrow.array(members))
    except pyarrow.ArrowException:
        raise Failure(
            f"The rows for {path.name} come from files that give one column different types. "
            "Import them from one revision of the dataset."
        ) from None
    path.parent.mkdir(parents=True, exist_ok=True)
    pyarrow.parquet.write_table(table.replace_schema_metadata(parquet.MENDED), path)
