"""The disagreements that wait for a lead."""

from typing import Any

from django import forms
from django.db.models import OuterRef, Q, QuerySet, Subquery

from apps.accounts.models import User
from apps.episodes.models import Episode
from apps.grading.models import Origin
from apps.reviews.models import Item, Queue, Settlement
from apps.reviews.queue_forms import ANY, JUDGED_FAMILIES, languages, tiers

LOOKUPS = {
    "family": "submission__task__family",
    "language": "submission__task__language",
    "tier": "verdict__tier",
    "cause": "cause",
}
SHOWN = {
    "": Q(state=Item.State.DISPUTED, stale=False),
    "judge": Q(state=Item.State.DISPUTED, stale=False, score__isnull=False),
    "people": Q(state=Item.State.DISPUTED, stale=False, score__isnull=True),
    "settled": Q(state=Item.State.SETTLED),
}


class DisputeFilter(forms.Form):
    show = forms.ChoiceField(
        required=False,
        choices=[
            ("", "All unsettled"),
            ("judge", "People against the judge"),
            ("people", "People split or undecided"),
            ("settled", "Settled"),
        ],
    )
    queue = forms.ModelChoiceField(Queue.objects.order_by("-pk"), required=False, empty_label="Any")
    family = forms.ChoiceField(required=False, choices=ANY + JUDGED_FAMILIES)
    language = forms.ChoiceField(required=False, choices=languages)
    tier = forms.ChoiceField(required=False, choices=tiers)
    cause = forms.ChoiceField(label="Settled as", required=False, choices=ANY + Settlement.Cause.choices)

    def items(self) -> QuerySet[Item]:
        if not self.is_valid():
            return Item.objects.none()
        data: dict[str, Any] = self.cleaned_data
        latest = Settlement.objects.filter(item=OuterRef("pk")).order_by("-pk").values("cause")[:1]
        items = (
            _among(data["queue"])
            .annotate(cause=Subquery(latest))
            .filter(
                SHOWN["settled" if data["cause"] else data["show"]],
                **{lookup: data[name] for name, lookup in LOOKUPS.items() if data[name]},
            )
        )
        return items.order_by("pk")


def unsettled(queue: Queue | None = None) -> QuerySet[Item]:
    return _among(queue).filter(SHOWN[""])


def _among(queue: Queue | None) -> QuerySet[Item]:
    """Examples only where their queue is named."""
    if queue:
        return Item.objects.filter(entries__queue=queue)
    return Item.objects.exclude(submission__origin=Origin.DEMO)


def following(items: QuerySet[Item], lead: User, after: int = 0) -> Item | None:
    """The next of them that this lead can settle without spoiling an episode of their own."""
    solving = Episode.objects.filter(solver=lead, ended_at=None).values("task")
    items = items.exclude(submission__author=lead).exclude(submission__task__in=solving)
    return items.filter(pk__gt=after).first()
