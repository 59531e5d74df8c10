"""Corrections to a music task's constraints. Each is an amendment that is promoted at once."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import transaction

from apps.accounts.models import User
from apps.tasks import amendments
from apps.tasks.models import Amendment, TaskRevision
from apps.tasks.music import checklist, values
from apps.tasks.music.constraints import Constraints
from apps.tasks.music.reading import Sourced, constraints_of, overrides, with_overrides
from apps.tasks.specs import MusicSpec


class Refused(Exception):
    pass


@dataclass(frozen=True)
class Entry:
    """A promotion that changed the constraints."""

    id: int
    author: User | None
    at: datetime
    note: str
    differences: list[tuple[str, str, str]]  # a label, the text before and the text after
    before: Sourced
    fields: set[str]
    can_undo: bool  # none of its fields has been changed since


def spec_of(revision: TaskRevision) -> MusicSpec:
    assert isinstance(revision.spec, MusicSpec)
    return revision.spec


def current(revision: TaskRevision) -> Constraints:
    return constraints_of(spec_of(revision), amendments.changes_in_force(revision))


def edited(spec: MusicSpec, changes: Mapping[str, Any], edits: Mapping[str, Any]) -> dict[str, Any]:
    """An amendment's changes with a person's edits. A value put back as it was read is no correction."""
    read = constraints_of(spec)
    wanted = overrides(changes)
    for field, value in edits.items():
        wanted[field] = value, "person"
        if read.sources.get(field) in ("row", "brief") and getattr(read, field) == value:
            del wanted[field]
    return with_overrides(changes, wanted)


@transaction.atomic
def correct(
    revision: TaskRevision, edits: Mapping[str, Any], author: User, note: str = ""
) -> Amendment | None:
    """Takes values that `ConstraintsForm` has checked. Returns nothing if they are in force already."""
    revision = locked(revision)
    changes = edited(spec_of(revision), amendments.changes_in_force(revision), edits)
    return put_in_force(revision, changes, author, note)


@transaction.atomic
def undo(revision: TaskRevision, entry_id: int, author: User) -> None:
    revision = locked(revision)
    entry = next((entry for entry in history(revision) if entry.id == entry_id), None)
    if not entry or not entry.can_undo:
        raise Refused("That change cannot be undone, since its values have been changed again.")
    changes = amendments.changes_in_force(revision)
    kept = {field: pair for field, pair in overrides(changes).items() if field not in entry.fields}
    earlier = {field: pair for field, pair in entry.before.items() if field in entry.fields}
    put_in_force(revision, with_overrides(changes, kept | earlier), author, "Undid an earlier change.")


def locked(revision: TaskRevision) -> TaskRevision:
    """A fresh copy, so that a change made meanwhile is built upon and not lost."""
    return TaskRevision.objects.select_for_update().get(pk=revision.pk)


def put_in_force(
    revision: TaskRevision, changes: Mapping[str, Any], author: User | None, note: str
) -> Amendment | None:
    if changes == amendments.changes_in_force(revision):
        return None
    if conflicts := values.conflicts(constraints_of(spec_of(revision), changes)):
        raise Refused(" ".join(conflicts.values()))
    amendment = amendments.draft(revision, changes, author, note, amendments.in_force(revision))
    amendments.promote(revision, amendment, author)
    return amendment


def history(revision: TaskRevision) -> list[Entry]:
    """The newest first."""
    promotions = list(revision.promotions.select_related("amendment", "author"))
    states: list[dict[str, Any]] = [
        {},
        *(each.amendment.changes if each.amendment else {} for each in promotions),
    ]
    graded_by = [constraints_of(spec_of(revision), changes) for changes in states]
    now, entries = overrides(states[-1]), []
    for number, promotion in enumerate(promotions):
        before, after = overrides(states[number]), overrides(states[number + 1])
        if fields := {field for field in before | after if before.get(field) != after.get(field)}:
            entry = Entry(
                id=promotion.pk,
                author=promotion.author,
                at=promotion.created_at,
                note=promotion.note or (promotion.amendment.note if promotion.amendment else ""),
                differences=_differences(graded_by[number], graded_by[number + 1], fields),
                before=before,
                fields=fields,
                can_undo=all(now.get(field) == after.get(field) for field in fields),
            )
            entries.append(entry)
    return entries[::-1]


def _differences(before: Constraints, after: Constraints, fields: set[str]) -> list[tuple[str, str, str]]:
    return [
        (label, checklist.text_of(before, field), checklist.text_of(after, field))
        for field, label in checklist.LABELS.items()
        if fields & {field, *checklist.QUALIFIERS.get(field, ())}
    ]
