"""Keeping, fixing and dropping tasks."""

from collections.abc import Sequence

from django import forms
from django.db import transaction

from apps.accounts.models import User
from apps.lab.health.ranking import Ranking
from apps.tasks import splits
from apps.tasks.models import Decision, Standing, Task

MAX_REASON = 1000
MAX_TASKS = 5000
VERBS = {Decision.Kind.KEPT: "Keep", Decision.Kind.FIXED: "Mark as fixed", Decision.Kind.DROPPED: "Drop"}


class DecisionForm(forms.Form):
    kind = forms.ChoiceField(
        choices=Decision.Kind.choices,
        error_messages=dict.fromkeys(("required", "invalid_choice"), "Choose to keep, fix or drop."),
    )
    reason = forms.CharField(
        max_length=MAX_REASON,
        error_messages={
            "required": "Give a reason, so that others can follow the decision.",
            "max_length": f"The reason is over {MAX_REASON:,} characters. Shorten it.",
        },
    )


class Refused(Exception):
    pass


def all_of(rows: Ranking, expected: str) -> list[str]:
    if str(len(rows)) != expected:
        raise Refused(
            f"The list has changed, and now has {len(rows):,}. Look at it again before you decide on all."
        )
    return [row.id for row in rows]


def decide(task_ids: Sequence[str], kind: str, reason: str, author: User) -> list[str]:
    """On all of them or on none. Returns what the lead should know of the consequences."""
    ids = set(task_ids)
    if not ids:
        raise Refused("Tick at least one task.")
    if len(ids) > MAX_TASKS:
        raise Refused(f"At most {MAX_TASKS:,} tasks can be decided at once. Narrow the list.")
    with transaction.atomic():
        tasks = Task.objects.filter(pk__in=ids)
        before = list(tasks.select_for_update().order_by("pk").values_list("pk", "revision", "standing"))
        if len(before) < len(ids):
            raise Refused("One of those tasks does not exist. Reload the page and tick them again.")
        Decision.objects.bulk_create(
            Decision(task_id=task_id, revision_id=revision, kind=kind, reason=reason, author=author)
            for task_id, revision, _ in before
        )
        splits.settle()
        excluded = set(tasks.filter(standing=Standing.EXCLUDED).values_list("pk", flat=True))
    if kind == Decision.Kind.DROPPED:
        return []
    back = {task_id for task_id, _, standing in before if standing == Standing.EXCLUDED} - excluded
    remarks = {
        "No longer excluded": len(back),
        "Still excluded by excluded_tasks.txt in MIMO_HOME": len(excluded),
    }
    return [f"{words}: {count:,}." for words, count in remarks.items() if count]
