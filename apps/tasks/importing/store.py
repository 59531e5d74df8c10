"""Writing tasks. Each batch is one short transaction, since live terminals share the database."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction

from apps.tasks import search
from apps.tasks.listing import describe
from apps.tasks.models import Change, Import, SearchEntry, Source, Standing, Task, TaskRevision
from apps.tasks.report import Report
from apps.tasks.specs import Spec

_REVISED = ["family", "title", "language", "category", "programming_language", "revision", "entry"]


class Draft(NamedTuple):
    task: Task
    revision: TaskRevision
    entry: SearchEntry


def revision_id(spec: Spec) -> str:
    """Defaults are left out, so that a new optional field does not revise every task."""
    digest = hashlib.sha256(spec.family.encode())
    for name, value in sorted(spec.model_dump(exclude_defaults=True).items()):
        data = value.encode() if isinstance(value, str) else ascii(value).encode()
        digest.update(f"\n{name} {len(data)}\n".encode())
        digest.update(data)
    return digest.hexdigest()


def store(specs: Sequence[Spec], record: Import, source: Source | None, report: Report) -> None:
    ids = {spec.id: revision_id(spec) for spec in specs}
    current = Task.objects.filter(pk__in=ids).exclude(standing=Standing.DROPPED)
    stored = set(current.values_list("revision", flat=True))
    drafts = [_draft(spec, ids[spec.id], record, source) for spec in specs if ids[spec.id] not in stored]
    report.unchanged += len(specs) - len(drafts)
    if drafts:
        with transaction.atomic():
            _write(drafts, record, report)


def _draft(spec: Spec, digest: str, record: Import, source: Source | None) -> Draft:
    listing = describe(spec)
    task = Task(
        id=spec.id,
        family=spec.family,
        title=listing.title or spec.id,
        language=listing.language,
        category=listing.category[:100],
        programming_language=listing.programming_language,
        is_sample=record.is_sample,
        standing=Standing.SAMPLE if record.is_sample else Standing.TRAIN,
        revision_id=digest,
        source_id=source.pk if source else None,
    )
    revision = TaskRevision(id=digest, task_id=spec.id, content=spec.model_dump(), imported_by_id=record.pk)
    body = f"{spec.brief} {listing.keywords} {listing.category} {listing.programming_language}"
    return Draft(task, revision, search.entry(f"{spec.id} {listing.title}", body))


def _write(drafts: list[Draft], record: Import, report: Report) -> None:
    # Read again under the lock: another import may have written since.
    before = Task.objects.select_for_update().in_bulk([draft.task.pk for draft in drafts])
    SearchEntry.objects.bulk_create(draft.entry for draft in drafts)
    for draft in drafts:
        draft.task.entry_id = draft.entry.pk
    # A task that goes back to an earlier text already has that revision.
    TaskRevision.objects.bulk_create((draft.revision for draft in drafts), ignore_conflicts=True)
    report.added += len(Task.objects.bulk_create(task for task, _, _ in drafts if task.pk not in before))
    for task in (task for task, _, _ in drafts if task.pk in before):
        old = before[task.pk]
        task.save_base(force_update=True, update_fields=_REVISED + ["standing", "source"] * old.is_dropped)
        if old.is_dropped:
            report.returned += 1
        elif old.revision_id != task.revision_id:
            report.changed += 1
        else:
            report.unchanged += 1
            continue
        kind = Change.Kind.RETURNED if old.is_dropped else Change.Kind.CHANGED
        Change.objects.create(task_id=task.pk, kind=kind, revision_id=task.revision_id, imported_by=record)
    SearchEntry.objects.filter(pk__in=[old.entry_id for old in before.values()]).delete()
