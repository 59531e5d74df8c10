"""Writing tasks. Each batch is one short transaction, since live terminals share the database."""

import hashlib
from collections.abc import Container
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from apps.tasks import dialect, search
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
    entry: dict[str, str]


def revision_id(spec: Spec) -> str:
    """Defaults are left out, so that a new optional field does not revise every task."""
    digest = hashlib.sha256(spec.family.encode())
    for name, value in sorted(spec.model_dump(exclude_defaults=True).items()):
        data = value.encode() if isinstance(value, str) else ascii(value).encode()
        digest.update(f"\n{name} {len(data)}\n".encode())
        digest.update(data)
    return digest.hexdigest()


def store(drafts: list[Draft], record: Import, source: Source | None, report: Report) -> None:
    if drafts:
        with transaction.atomic():
            _write(drafts, record, source, report)
        dialect.current().after_batch()


def draft_of(spec: Spec, stored: Container[str] = ()) -> Draft | None:
    """None if it is one of the stored revisions. It uses no database."""
    digest = revision_id(spec)
    if digest in stored:
        return None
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
    added = _insert(SearchEntry, [draft.entry for draft in drafts], "RETURNING id")
    entries = dict(zip((draft.id for draft in drafts), sorted(added), strict=True))
    made = {
        "imported_by_id": record.pk,
        "created_at": connection.ops.adapt_datetimefield_value(timezone.now()),
    }
    revisions = [{"id": d.digest, "task_id": d.id, "content": d.content, **made} for d in drafts]
    # A task that goes back to an earlier text already has that revision.
    _insert(TaskRevision, revisions, "ON CONFLICT DO NOTHING")
    arrival = {
        "is_sample": record.is_sample,
        "standing": str(Standing.SAMPLE if record.is_sample else Standing.TRAIN),
        "exclusion": "",
        "source_id": source.pk if source else None,
    }
    new = [
        {"id": d.id, "entry_id": entries[d.id], **d.columns, **arrival} for d in drafts if d.id not in before
    ]
    _insert(Task, new, "ON CONFLICT DO NOTHING")
    report.added += len(new)
    changes = []
    for draft in (draft for draft in drafts if draft.id in before):
        old = before[draft.id]
        columns = {**draft.columns, **(arrival if old.is_dropped else {})}
        Task.objects.filter(pk=draft.id).update(entry=entries[draft.id], **columns)
        if old.is_dropped or old.revision_id != draft.digest:
            kind = Change.Kind.RETURNED if old.is_dropped else Change.Kind.CHANGED
            changes.append(Change(task=old, kind=kind, revision_id=draft.digest, imported_by=record))
    Change.objects.bulk_create(changes)
    SearchEntry.objects.filter(pk__in=[old.entry_id for old in before.values()]).delete()
    returned = sum(old.is_dropped for old in before.values())
    report.returned += returned
    report.changed += len(changes) - returned
    report.unchanged += len(before) - len(changes)


def _insert(model: type[Model], rows: list[dict[str, Any]], ending: str) -> list[Any]:
    """One statement of plain SQL, as `bulk_create` would hold the write lock while it prepares each value."""
    if not rows:
        return []
    columns = ", ".join(map(connection.ops.quote_name, rows[0]))
    values = ", ".join([f"({', '.join(['%s'] * len(rows[0]))})"] * len(rows))
    statement = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES {values} {ending}"
    with connection.cursor() as cursor:
        cursor.execute(statement, [value for row in rows for value in row.values()])
        return [returned for (returned,) in cursor.fetchall()] if cursor.description else []
