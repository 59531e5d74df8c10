"""One import, from paths to a report."""

import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from apps.jobs.errors import Cancelled, Failure
from apps.jobs.progress import Progress, silent
from apps.tasks import dialect, exclusions, splits
from apps.tasks.folders.obtaining import SHARE_IT
from apps.tasks.importing import ahead, layout, mapping, mended, parquet, rows
from apps.tasks.importing.dropping import drop_absent, move
from apps.tasks.importing.store import store
from apps.tasks.models import Family, Import, Source, Standing, Task
from apps.tasks.report import BadRow, Report
from apps.tasks.specs import GeneralSpec

STOPPED = "The tasks read until then are in, and none was dropped. Import again to finish."


@dataclass
class Checked:
    """A file that looks sound, with what is needed to read it."""

    file: layout.DataFile
    rows: int
    images: dict[str, str]
    exclusions: str
    is_mended: bool


def import_paths(
    paths: Sequence[Path], progress: Progress = silent, *, samples: bool = False, hub_revision: str = ""
) -> Import:
    """Import dataset folders or single files. Every file is checked before anything is written."""
    progress("Checking the files")
    report = Report()
    files = _check(layout.find(paths), report)
    exclusions.read(splits.own_list())
    record = Import.objects.create(
        paths=[str(layout.absolute(path)) for path in paths],
        hub_revision=hub_revision or files[0].file.cached_revision,
        is_sample=samples,
    )
    try:
        with dialect.current().bulk_writes():
            Run(record, report, progress, from_hub=bool(hub_revision)).read(files)
    except (Cancelled, KeyboardInterrupt):
        record.error = f"The import was cancelled. {STOPPED}"
        raise
    except Failure as failure:
        record.error = f"{failure} {STOPPED}"
        raise Failure(record.error) from None
    except Exception:
        record.error = "The import met an unexpected error. Import again to finish."
        raise
    finally:
        report.notes += splits.settle()
        record.report, record.finished_at = report.model_dump(), timezone.now()
        record.save()
    return record


def _check(files: list[layout.DataFile], report: Report) -> list[Checked]:
    checked = []
    problems: list[str] = []
    mappings: dict[tuple[Path, ...], dict[str, str]] = {}
    for file in files:
        try:
            count, kinds = parquet.survey(file.path)
        except Failure as failure:
            # People who fetch only what the console uses leave these two as pointers.
            unused = file.name in ("cyber.parquet", "webdev.parquet") and len(files) > 2
            (report.notes if unused else problems).append(str(failure) + " It is not needed." * unused)
            continue
        if kinds & rows.INSTANCES.keys() and file.mappings not in mappings:
            if not file.mappings:
                problems.append(
                    f"{mapping.FILE_NAME} is missing from {file.folder}. It names each task's image: "
                    "download it from the dataset and put it there, or give its path too."
                )
                continue
            mappings[file.mappings] = mapping.read(list(file.mappings))
        beside = exclusions.read(file.folder / exclusions.FILE_NAME)
        checked.append(
            Checked(file, count, mappings.get(file.mappings, {}), beside, parquet.is_mended(file.path))
        )
    if problems or not checked:
        raise Failure("\n".join(dict.fromkeys(problems or report.notes)))
    return checked


@dataclass
class Run:
    record: Import
    report: Report
    progress: Progress
    from_hub: bool
    known: dict[str, bool] = field(default_factory=dict)  # earlier tasks, and whether each is a sample
    taken: set[str] = field(default_factory=set)  # the ids of good rows
    seen: set[str] = field(default_factory=set)  # and of bad ones too
    unsure: set[Path] = field(default_factory=set)  # files with a row whose id cannot be read
    taken_over: dict[Path, list[str]] = field(default_factory=dict)  # ids, by their new source
    carried: dict[str, mended.Changes] = field(default_factory=dict)  # by the rows of the current batch
    repeated: int = 0  # mended tasks that were here already

    def read(self, files: list[Checked]) -> None:
        self.known = dict(Task.objects.values_list("pk", "is_sample"))
        stored = set(Task.objects.exclude(standing=Standing.DROPPED).values_list("revision", flat=True))
        done, total = 0, sum(each.rows for each in files)
        sources = {}
        for each in files:
            sources[each.file.path] = source = self._source(each)
            number = 0
            with closing(ahead.batches(each.file.path, each.images, stored)) as batches:
                for batch in batches:
                    self.progress(f"Importing {each.file.name}", done + number, total, "rows")
                    taken = [read for at, read in enumerate(batch, number + 1) if self._takes(read, at, each)]
                    self.report.unchanged += sum(read.draft is None for read in taken)
                    store([read.draft for read in taken if read.draft], self.record, source, self.report)
                    self._correct()
                    number += len(batch)
            done += number
        self.progress("Working out the splits", total, total, "rows")
        if self.repeated:
            self.report.notes.append(
                f"Mended tasks that were here already, and stay as they are: {self.repeated:,}."
            )
        if settings.MIMO_TEAM and self.report.families[Family.GENERAL] and not self._is_shared():
            self.report.notes.append(f"Workers need the folders of knowledge-work tasks. {SHARE_IT}")
        extracts = {each.file.path for each in files if each.is_mended}
        for path, source in sources.items():
            if path not in extracts:
                sure = path not in self.unsure
                drop_absent(source, self.seen, self.known.keys(), self.record, self.report, sure=sure)
            # An extract takes over only mended tasks, and those whose folders it brings.
            move(self.taken_over.get(path, []), source)

    def _is_shared(self) -> bool:
        return self.record.is_sample or bool(self.record.hub_revision)

    def _correct(self) -> None:
        while self.carried:
            task_id, changes = self.carried.popitem()
            before = Task.objects.get(pk=task_id).revision.imported_by_id != self.record.pk
            if mended.put_in_force(task_id, changes) and before and self.report.unchanged:
                self.report.unchanged -= 1
                self.report.changed += 1

    def _source(self, checked: Checked) -> Source:
        file = checked.file
        label = "samples" if self.record.is_sample else "hub" if self.from_hub else ""
        where = {
            "folder": str(file.folder),
            "hub_revision": self.record.hub_revision if self.from_hub else file.cached_revision,
            "exclusions": checked.exclusions,
        }
        place = f"{label}/{file.name}" if label else str(file.path)
        return Source.objects.update_or_create(place=place, defaults=where)[0]

    def _takes(self, read: ahead.Read, number: int, checked: Checked) -> bool:
        row, spec = read.row, read.spec
        if skipped := rows.SKIPPED.get(rows.kind_of(row)):
            self.report.skipped[skipped] += 1
            return False
        task_id = rows.id_of(row)
        self.seen.add(task_id)
        try:
            if spec is None:
                raise rows.Unusable(read.problem)
            if spec.id in self.taken:
                raise rows.Unusable("an earlier row has the same id, and was used")
            carried = rows.carried_by(row, spec)
            crosses = self.known.get(spec.id, self.record.is_sample) != self.record.is_sample
            if crosses and not checked.is_mended:
                raise rows.Unusable("a sample and a task of the dataset cannot share an id")
        except rows.Unusable as problem:
            self.report.reject(BadRow(file=checked.file.name, row=number, id=task_id, problem=str(problem)))
            if not task_id:
                self.unsure.add(checked.file.path)
            return False
        self.taken.add(spec.id)
        self.report.families[spec.family] += 1
        if checked.is_mended and spec.id in self.known and mended.is_here(spec, carried, checked.file.folder):
            self.report.unchanged += 1
            self.repeated += 1
            return False
        if carried:
            self.carried[spec.id] = carried
        if isinstance(spec, GeneralSpec):
            takes_over = os.path.isdir(checked.file.folder / spec.folder)  # noqa: PTH112
        else:
            takes_over = checked.is_mended  # so that the list of exclusions beside it applies
        if takes_over:
            self.taken_over.setdefault(checked.file.path, []).append(spec.id)
        return True
