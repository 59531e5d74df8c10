"""Votes are about an item's wording. They are stale while the rubric in force has other wording, or none."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef

from apps.grading.models import Origin
from apps.reviews.models import Item, Retired, Vote
from apps.tasks import amendments
from apps.tasks.models import Amendment, TaskFolder, TaskRevision

Key = tuple[str, str]  # an item's id and hash


def is_retired(submission: str = "submission") -> Exists:
    """For a query of rows that have `item_id` and `item_hash`, and this path to their submission."""
    return Exists(
        Retired.objects.filter(
            revision=OuterRef(f"{submission}__revision"),
            folder=OuterRef(f"{submission}__folder"),
            item_id=OuterRef("item_id"),
            item_hash=OuterRef("item_hash"),
        )
    )


def retire(revision: TaskRevision) -> None:
    """List what has been in force for the revision, and is not now."""
    promoted = list(revision.amendments.filter(promotions__isnull=False).distinct())
    Retired.objects.filter(revision=revision).delete()
    Retired.objects.bulk_create(
        Retired(revision=revision, folder=folder, item_id=id, item_hash=hash)
        for folder in revision.task.folders.all()
        for id, hash in _keys(folder, [None, *promoted])
        - _keys(folder, [amendments.in_force(revision, folder)])
    )


def votes_at_stake(
    revision: TaskRevision, folder: TaskFolder | None, amendment: Amendment | None
) -> tuple[int, int]:
    """How many votes would go stale if the amendment were promoted, and how many would count again."""
    if folder is None:
        return 0, 0
    now, then = (_keys(folder, [each]) for each in (amendments.in_force(revision, folder), amendment))
    alike = [each for each in revision.task.folders.all() if each.rubric == folder.rubric]
    items = Item.objects.filter(submission__revision=revision, submission__folder__in=alike)
    votes = Vote.objects.filter(item__in=items.exclude(submission__origin=Origin.DEMO)).order_by()
    cast = set(votes.values_list("item__item_id", "item__item_hash", "item", "reviewer"))
    return sum(vote[:2] in now - then for vote in cast), sum(vote[:2] in then - now for vote in cast)


def _keys(folder: TaskFolder, states: Iterable[Amendment | None]) -> set[Key]:
    rubrics = (amendments.amended_rubric(folder, amendments.changes_of(each)) for each in states)
    return {(item.id, item.hash) for rubric in rubrics for item in rubric.items if item.method == "llm"}
