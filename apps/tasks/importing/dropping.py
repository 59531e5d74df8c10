"""Deciding when a task's absence from a file means that the dataset has dropped it."""

from collections.abc import Set
from pathlib import PurePath

from django.db import transaction

from apps.batching import batched
from apps.tasks.models import Change, Import, Source, Standing, Task
from apps.tasks.report import Report
from apps.tasks.splits import CHUNK

FEW = 10  # so many may go from a file that was edited in place, however small it is


def drop_absent(
    source: Source, seen: Set[str], known: Set[str], record: Import, report: Report, *, sure: bool
) -> None:
    """Drop what earlier copies of this file listed and this import has not `seen`.

    An earlier copy has the same name, and at least half of its tasks are still here. `known` are the tasks
    from before this import. It is not `sure` which tasks are absent if some row had no readable id.
    """
    name = PurePath(source.place).name
    for earlier in list(Source.objects.filter(place__endswith=name)):
        if PurePath(earlier.place).name != name:
            continue
        tasks = earlier.tasks.filter(is_sample=record.is_sample).exclude(standing=Standing.DROPPED)
        listed = set(tasks.values_list("pk", flat=True)) & known
        absent = sorted(listed - seen)
        related = len(absent) < len(listed)
        is_copy = len(absent) * 2 <= len(listed) or (earlier == source and len(absent) <= FEW)
        kept = f"{len(absent):,} of the tasks from {earlier} are not in the {name} just read. They were kept"
        if not (related and is_copy):
            if related:
                report.notes.append(f"{kept}, because this file looks like an extract.")
            if absent and earlier == source:
                # Left with this source, they would be dropped by the next import of the same file.
                place = f"(before import {record.pk}) {source.place}"
                move(absent, Source.objects.create(place=place, folder=source.folder))
        elif absent and not sure:
            report.notes.append(f"{kept}, because a bad row without an id could be any of them.")
        else:
            _drop(absent, record, report)
            if earlier != source:
                move(sorted(listed & seen), source)


def _drop(ids: list[str], record: Import, report: Report) -> None:
    for some in batched(ids, CHUNK):
        with transaction.atomic():
            tasks = Task.objects.filter(pk__in=some).exclude(standing=Standing.DROPPED)
            Change.objects.bulk_create(
                Change(task_id=task_id, kind=Change.Kind.DROPPED, revision_id=revision, imported_by=record)
                for task_id, revision in tasks.values_list("pk", "revision")
            )
            report.dropped += tasks.update(standing=Standing.DROPPED)


def move(ids: list[str], source: Source) -> None:
    for some in batched(ids, CHUNK):
        Task.objects.filter(pk__in=some).update(source=source)
