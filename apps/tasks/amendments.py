"""Changing how a task is graded: an amendment is a draft until it is promoted."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from apps.accounts.models import User
from apps.tasks.models import Amendment, Promotion, TaskRevision


def in_force(revision: TaskRevision) -> Amendment | None:
    """Uses prefetched `promotions__amendment`."""
    latest = max(revision.promotions.all(), key=lambda promotion: promotion.pk, default=None)
    return latest.amendment if latest else None


def changes_in_force(revision: TaskRevision) -> dict[str, Any]:
    return amendment.changes if (amendment := in_force(revision)) else {}


@transaction.atomic
def draft(revision: TaskRevision, changes: Mapping[str, Any], author: User | None, note: str) -> Amendment:
    number = TaskRevision.objects.select_for_update().get(pk=revision.pk).amendments.count() + 1
    return Amendment.objects.create(
        revision=revision, number=number, changes=dict(changes), author=author, note=note
    )


def promote(revision: TaskRevision, amendment: Amendment | None, author: User | None) -> Promotion:
    assert amendment is None or amendment.revision_id == revision.pk
    return Promotion.objects.create(revision=revision, amendment=amendment, author=author)
