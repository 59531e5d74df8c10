"""A task's drafts: what an edit begins from, saving it, and how it differs from others."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django.db import transaction

from apps.accounts.models import User
from apps.lab.changing import diffs
from apps.lab.changing.editors import EDITORS
from apps.lab.changing.editors.base import Changes, Editor, Original
from apps.lab.changing.merging import merged
from apps.tasks import amendments, folders
from apps.tasks.amendments import changes_of
from apps.tasks.models import Amendment, CurrentFolder, Task, TaskFolder, TaskRevision


@dataclass(frozen=True)
class Start:
    """What an editor is filled in with. It is immutable, so a form means the same whenever it is sent."""

    original: Original
    parent: Amendment | None
    carried: Amendment | None = None  # whose own edits are laid over the parent's

    @property
    def editor(self) -> type[Editor]:
        return EDITORS[self.original.revision.task.family]

    @property
    def changes(self) -> Changes:
        if not self.carried:
            return changes_of(self.parent)
        base = footing(self.carried) if belongs(self.carried, self.original) else None
        together = merged(changes_of(base), self.carried.changes, changes_of(self.parent))
        return self.editor.carried(self.original, together)

    @property
    def query(self) -> str:
        named = {"folder": self.original.folder, "from": self.parent, "carry": self.carried}
        keys = {name: row.pk for name, row in named.items() if row}
        return urlencode({"revision": self.original.revision.pk, **keys})


def latest_original(task: Task) -> Original:
    """Raises Failure if the task has a folder that cannot be read."""
    if not folders.has_folder(task):
        return Original(task.revision, None)
    known = CurrentFolder.objects.filter(task=task, revision=task.revision).select_related("folder").first()
    return Original(task.revision, known.folder if known else folders.obtain(task))


def original_of(amendment: Amendment) -> Original:
    revision = amendment.revision
    if named := amendment.changes.get("folder"):
        return Original(revision, TaskFolder.objects.get(pk=named))
    return Original(revision, latest_original(revision.task).folder)


def belongs(amendment: Amendment, original: Original) -> bool:
    same = amendment.revision_id == original.revision.pk
    return same and (original.folder is None or amendments.fits(amendment.changes, original.folder))


def in_force(original: Original) -> Amendment | None:
    return amendments.in_force(original.revision, original.folder)


def footing(amendment: Amendment) -> Amendment | None:
    """The nearest of its forebears that has been in force. None stands for the import."""
    forebear = amendment.parent
    while forebear and not forebear.promotions.exists():
        forebear = forebear.parent
    return forebear


def left_behind(task: Task, original: Original) -> Amendment | None:
    """What was in force when the task was imported anew, until something is promoted for the new import."""
    promoted = Amendment.objects.filter(revision__task=task, promotions__isnull=False)
    last = promoted.order_by("promotions__pk").last()
    if last is None or belongs(last, original) or in_force(original):
        return None
    return last if in_force(original_of(last)) == last else None


def differences(original: Original, before: Changes, after: Changes) -> list[diffs.Difference]:
    described = EDITORS[original.revision.task.family].described
    return diffs.between(described(original, before), described(original, after))


@transaction.atomic
def save(start: Start, changes: Changes, author: User, note: str) -> Amendment | None:
    """Nothing if the parent says the same. A form that is sent twice gives one draft."""
    if _edits(changes) == _edits(changes_of(start.parent)):
        return None
    revision = TaskRevision.objects.select_for_update().get(pk=start.original.revision.pk)
    last = revision.amendments.filter(author=author, parent=start.parent, note=note).last()
    if last and last.changes == changes:
        return last
    return amendments.draft(revision, changes, author, note, start.parent)


def _edits(changes: Changes) -> Changes:
    return {key: part for key, part in changes.items() if key not in ("folder", "rubric")}
