"""Changing how a task is graded: an amendment is a draft until it is promoted.

`Amendment.changes` holds everything that differs from the import. Each key is optional:

    spec         code and terminal: {test_patch, test_command or verifier_timeout_sec: its value}
    files        terminal: {path under /tests: its bytes in base64, or null to remove it}
    items        knowledge work: {id: the RubricItem fields that differ, or null to remove it}.
                 An id that the import lacks is a new item
    check_code   knowledge work: all of it
    folder       knowledge work: the id of the TaskFolder whose rubric was edited
    rubric       knowledge work: that rubric's digest. The changes apply only to folders with this rubric
    constraints  music: as music/reading.py reads it
"""

from collections.abc import Mapping
from typing import Any, TypeVar

from django.db import transaction
from django.dispatch import Signal

from apps.accounts.models import User
from apps.tasks.models import Amendment, Promotion, TaskFolder, TaskRevision
from apps.tasks.rubrics import Rubric, RubricItem
from apps.tasks.specs import BaseSpec

S = TypeVar("S", bound=BaseSpec)

promoted = Signal()  # promotion; sent inside the transaction that inserts it


def in_force(revision: TaskRevision, folder: TaskFolder | None = None) -> Amendment | None:
    """With a folder, those of another rubric are passed over. Uses prefetched `promotions__amendment`."""
    for promotion in sorted(revision.promotions.all(), key=lambda promotion: -promotion.pk):
        if not (promotion.amendment and folder) or fits(promotion.amendment.changes, folder):
            return promotion.amendment
    return None


def changes_in_force(revision: TaskRevision, folder: TaskFolder | None = None) -> dict[str, Any]:
    return changes_of(in_force(revision, folder))


def changes_of(amendment: Amendment | None) -> dict[str, Any]:
    return amendment.changes if amendment else {}


def fits(changes: Mapping[str, Any], folder: TaskFolder) -> bool:
    return "rubric" not in changes or changes["rubric"] == folder.rubric.digest


def amended_spec(spec: S, changes: Mapping[str, Any]) -> S:
    fields = dict(changes.get("spec", {}))
    if "files" in changes:
        files = dict(spec)["tests_files"] | changes["files"]
        fields["tests_files"] = {path: content for path, content in files.items() if content is not None}
    return spec.model_validate(dict(spec) | fields) if fields else spec


def amended_rubric(folder: TaskFolder, changes: Mapping[str, Any]) -> Rubric:
    rubric = folder.rubric
    if not changes or not fits(changes, folder):
        return rubric
    edits = changes.get("items", {})
    imported = {item.id: dict(item) for item in rubric.items}
    items = (
        RubricItem.model_validate({**imported.get(id, {}), **edits.get(id, {}), "id": id})
        for id in [*imported, *sorted(edits.keys() - imported.keys())]
        if edits.get(id, {}) is not None
    )
    return Rubric(items=tuple(items), check_code=changes.get("check_code", rubric.check_code))


@transaction.atomic
def draft(
    revision: TaskRevision,
    changes: Mapping[str, Any],
    author: User | None,
    note: str,
    parent: Amendment | None = None,
) -> Amendment:
    number = TaskRevision.objects.select_for_update().get(pk=revision.pk).amendments.count() + 1
    return Amendment.objects.create(
        revision=revision, number=number, changes=dict(changes), author=author, note=note, parent=parent
    )


@transaction.atomic
def promote(
    revision: TaskRevision, amendment: Amendment | None, author: User | None, note: str = ""
) -> Promotion:
    assert amendment is None or amendment.revision_id == revision.pk
    promotion = Promotion.objects.create(revision=revision, amendment=amendment, author=author, note=note)
    promoted.send(Promotion, promotion=promotion)
    return promotion
