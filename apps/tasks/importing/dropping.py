"""Deciding when a task's absence from a file means that the dataset has dropped it."""

from collections.abc import Set
from pathlib import PurePath

from django.db import transaction

from apps.tasks.models import Change, Import, Source, Standing, Task
from apps.tasks.report import Report
from apps.tasks.splits import CHUNK


def drop_absent(
    source: Source, seen: Set[str], known: Set[str], record: Import, report: Report, *, sure: bool
) -> None:
    """Drop what earlier copies of this file listed and this import has not `seen`.

    An earlier copy has the same name, and either the same place and any task in common, or at least half
    of its tasks still here. `known` are the tasks from before this import. It is not `sure` which tasks
    are absent if some row had no readable id.
    """
    name = PurePath(source.place).name
    for earlier in Source.objects.filter(place__endswith=name):
        if PurePath(earlier.place).name != name:
            continue
        tasks = earlier.tasks.filter(is_sample=record.is_sample).exclude(standing=Standing.DROPPED)
        listed = set(tasks.values_list("pk", flat=True)) & known
        absent = sorted(listed - seen)
        if len(absent) == len(listed):
            continue
        kept = f"{len(absent):,} of the tasks from {earlier} are not in {source}. They were kept"
        if earlier != source and len(absent) * 2 > len(listed):
            report.notes.append(f"{kept}, because this file looks like an extract.")
        elif absent and not sure:
            report.notes.append(f"{kept}, because a bad row without an id could be any of them.")
        else:
            _drop(absent, record, report)
            if earlier != source:
                _take_over(earlier, source)


def _drop(ids: list[str], record: Import, report: Report) -> None:
    for start in range(0, len(ids), CHUNK):
        with transaction.atomic():
            tasks = Task.objects.filter(pk__in=ids[start : start + CHUNK]).exclude(standing=Standing.DROPPED)
            Change.objects.bulk_create(
                Change(task_id=task_id, kind=Change.Kind.DROPPED, revision_id=revision, imported_by=record)
                for task_id, revision in tasks.values_list("pk", "revision")
            )
            report.dropped += tasks.update(standing=Standing.DROPPED)


def _take_over(earlier: Source, source: Source) -> None:
    """Dropped tasks stay with the old file, as only its folder has their documents."""
    tasks = earlier.tasks.exclude(standing=Standing.DROPPED)
    while Task.objects.filter(pk__in=tasks.values("pk")[:CHUNK]).update(source=source):
        pass
