"""Starting, cancelling and resuming an audit."""

from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet

from apps.accounts.models import User
from apps.jobs import queue
from apps.lab.models import Audit, SavedProbe, TaskAudit

REPEATS, MOST_REPEATS = 3, 20
MOST_WORKERS = 32


@dataclass(frozen=True)
class Options:
    repeats: int = REPEATS
    uses_judge: bool = True
    workers: int | None = None


def probes_in_use() -> QuerySet[SavedProbe]:
    return SavedProbe.objects.filter(retired_at=None)


@transaction.atomic
def start(title: str, task_ids: list[str], options: Options, author: User | None = None) -> Audit:
    audit = Audit.objects.create(
        title=title[:200],
        author=author,
        workers=options.workers or settings.MIMO_AUDIT_WORKERS,
        repeats=options.repeats,
        uses_judge=options.uses_judge,
    )
    audit.saved_probes.set(probes_in_use())
    TaskAudit.objects.bulk_create((TaskAudit(audit=audit, task_id=each) for each in task_ids), 2000)
    return _queued(audit, author)


def outstanding(audit: Audit) -> QuerySet[TaskAudit]:
    """What resuming would work on."""
    return audit.tasks.filter(Q(finished_at=None) | Q(faults__gt=0))


@transaction.atomic
def resume(audit: Audit, author: User | None = None, workers: int | None = None) -> Audit:
    """An audit that is under way, or whose process died, goes on with the job that it has."""
    audit = Audit.objects.select_for_update().get(pk=audit.pk)
    if workers:
        audit.workers = workers
        audit.save(update_fields=["workers"])
    if (audit.job and audit.job.is_open) or not outstanding(audit).update(finished_at=None):
        return audit
    return _queued(audit, author)


def cancel(audit: Audit) -> None:
    if audit.job:
        queue.cancel(audit.job)


def _queued(audit: Audit, owner: User | None) -> Audit:
    audit.job = queue.enqueue("audit", owner=owner, audit=audit.pk)
    audit.save(update_fields=["job"])
    return audit
