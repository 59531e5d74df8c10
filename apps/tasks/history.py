"""What the imports have done to one task."""

from dataclasses import dataclass
from datetime import datetime

from apps.tasks.models import Change, Import, Task, TaskRevision

_PARTS = {
    "brief": "the brief",
    "image": "the image",
    "test_patch": "the hidden tests",
    "test_command": "the hidden tests",
    "tests_files": "the hidden tests",
}


@dataclass(frozen=True)
class Entry:
    label: str
    at: datetime
    revision: TaskRevision
    imported_by: Import | None
    parts: list[str]  # what differs from the entry before


def of(task: Task) -> list[Entry]:
    """Newest first."""
    revisions = {
        each.pk: each for each in task.revisions.select_related("imported_by").order_by("created_at")
    }
    first = next(iter(revisions.values()))
    entries = [Entry("Imported", first.created_at, first, first.imported_by, [])]
    for change in task.changes.select_related("imported_by"):
        revision = revisions[change.revision_id]
        parts = _differences(entries[-1].revision, revision)
        entries.append(
            Entry(Change.Kind(change.kind).label, change.created_at, revision, change.imported_by, parts)
        )
    return entries[::-1]


def _differences(old: TaskRevision, new: TaskRevision) -> list[str]:
    before = dict(old.spec)
    return sorted(
        {_PARTS.get(name, "other details") for name, value in new.spec if before.get(name) != value}
    )
