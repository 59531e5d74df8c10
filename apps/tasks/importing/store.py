"""Writing tasks. Each batch is one short transaction, since live terminals share the database."""

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.utils import timezone

from apps.tasks import search
from apps.tasks.listing import describe
from apps.tasks.models import Change, Import, SearchEntry, Source, Standing, Task, TaskRevision
from apps.tasks.report import Report
from apps.tasks.specs import Spec


class Draft(NamedTuple):
    """A task, made ready outside the transaction."""

    id: str
    digest: str
    content: str
    columns: dict[str, str]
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
    drafts = [_draft(spec, ids[spec.id]) for spec in specs if ids[spec.id] not in stored]
    report.unchanged += len(specs) - len(drafts)
    if drafts:
        with transaction.atomic():
            _write(drafts, record, source, report)


def _draft(spec: Spec, digest: str) -> Draft:
    listing = describe(spec)
    columns = {
        "family": spec.family,
        "title": listing.title or spec.id,
        "language": listing.language,
        "category": listing.category[:100],
        "programming_language": listing.programming_language,
        "revision_id": digest,
    }
    body = f"{spec.brief} {listing.keywords} {listing.category} {listing.programming_language}"
    return Draft(spec.id, digest, spec.model_dump_json(), columns, search.entry(spec.id, listing.title, body))


def _write(drafts: list[Draft], record: Import, source: Source | None, report: Report) -> None:
    # Read again under the lock: another import may have written since.
    before = Task.objects.select_for_update().in_bulk([draft.id for draft in drafts])
    SearchEntry.objects.bulk_create(draft.entry for draft in drafts)
    made = {
        "imported_by_id": record.pk,
        "created_at": connection.ops.adapt_datetimefield_value(timezone.now()),
    }
    _insert(TaskRevision, [{"id": d.digest, "task_id": d.id, "content": d.content, **made} for d in drafts])
    arrival = {
        "is_sample": record.is_sample,
        "standing": str(Standing.SAMPLE if record.is_sample else Standing.TRAIN),
        "exclusion": "",
        "source_id": source.pk if source else None,
    }
    new = [{"id": d.id, "entry_id": d.entry.pk, **d.columns, **arrival} for d in drafts if d.id not in before]
    _insert(Task, new)
    report.added += len(new)
    changes = []
    for draft in (draft for draft in drafts if draft.id in before):
        old = before[draft.id]
        columns = {**draft.columns, **(arrival if old.is_dropped else {})}
        Task.objects.filter(pk=draft.id).update(entry=draft.entry, **columns)
        if old.is_dropped or old.revision_id != draft.digest:
            kind = Change.Kind.RETURNED if old.is_dropped else Change.Kind.CHANGED
            changes.append(Change(task=old, kind=kind, revision_id=draft.digest, imported_by=record))
    Change.objects.bulk_create(changes)
    SearchEntry.objects.filter(pk__in=[old.entry_id for old in before.values()]).delete()
    returned = sum(old.is_dropped for old in before.values())
    report.returned += returned
    report.changed += len(changes) - returned
    report.unchanged += len(before) - len(changes)


def _insert(model: type[Task] | type[TaskRevision], rows: list[dict[str, Any]]) -> None:
    """Plain SQL, as `bulk_create` would hold the write lock while it prepares each value.

    A conflict is a task that goes back to an earlier text, and so already has that revision.
    """
    if not rows:
        return
    columns = ", ".join(map(connection.ops.quote_name, rows[0]))
    values = ", ".join(["%s"] * len(rows[0]))
    statement = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({values}) ON CONFLICT DO NOTHING"
    with connection.cursor() as cursor:
        cursor.executemany(statement, [tuple(row.values()) for row in rows])
