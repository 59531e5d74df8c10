"""How one grade of a submission differs from another. What has no score is never read as a zero."""

from typing import Any

from django.db.models import Avg, Count, Q, Sum

from apps.grading.models import Grade
from apps.lab.models.trying import Regrade, Run

Change = Regrade.Change
FLIPPED = Q(change__in=[Change.UP, Change.DOWN, Change.ITEMS])
VIEWS: dict[str, tuple[str, Q]] = {
    "flips": ("All flips", FLIPPED),
    **{each.value: (each.label, Q(change=each)) for each in Change},
    "raised": ("With an item up", Q(raised__gt=0)),
    "lowered": ("With an item down", Q(lowered__gt=0)),
}


def note(regrade: Regrade, before: Grade, after: Grade) -> None:
    was, now = (
        dict(grade.verdicts.exclude(score=None).values_list("item_id", "score")) for grade in (before, after)
    )
    regrade.before, regrade.after = before, after
    regrade.flips = [
        {"id": id, "before": was[id], "after": score}
        for id, score in now.items()
        if was.get(id, score) != score
    ]
    regrade.raised = sum(flip["after"] > flip["before"] for flip in regrade.flips)
    regrade.lowered = len(regrade.flips) - regrade.raised
    regrade.change = _change(before, after, bool(regrade.flips))


def _change(before: Grade, after: Grade, items_flip: bool) -> str:
    if after.reward is None:
        return Change(after.status)
    if before.reward is None:
        return Change.GAINED
    if after.reward == before.reward:
        return Change.ITEMS if items_flip else Change.SAME
    return Change.UP if after.reward > before.reward else Change.DOWN


def summary(run: Run) -> dict[str, Any]:
    """The means are over the same submissions: those with a reward both times."""
    both = Q(before__reward__isnull=False, after__reward__isnull=False)
    return run.regrades.aggregate(
        **{f"n_{name}": Count("pk", filter=holds) for name, (_, holds) in VIEWS.items()},
        total=Count("pk"),
        done=Count("pk", filter=~Q(change="")),
        left=Count("pk", filter=Q(change="")),
        compared=Count("pk", filter=both),
        mean_before=Avg("before__reward", filter=both),
        mean_after=Avg("after__reward", filter=both),
        items_up=Sum("raised", default=0),
        items_down=Sum("lowered", default=0),
        sent=Sum("calls", default=0),
    )
