"""Which item a reviewer gets next. Nothing here depends on which verdict the judge gave."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from apps.accounts.models import User
from apps.episodes.models import Episode
from apps.reviews.models import Entry, Hold, Item, Queue, Vote

HOLD_MINUTES = 10
# The condition that an entry's item is among some rows, given the rows' field that names an item.
Among = Callable[[QuerySet[Any, Any], str], Q]


@transaction.atomic
def next_item(queue: Queue, reviewer: User, skipping: Iterable[int] = ()) -> Item | None:
    """It is held for the reviewer, with the rest of its submission. `skipping` has items' keys."""
    if Queue.objects.select_for_update().get(pk=queue.pk).closed_at or not reviewer.may_reveal:
        return None
    servable = _servable(queue.entries.all(), reviewer, _looked_up)
    free = _unheld(servable, reviewer).exclude(item__in=list(skipping))
    begun = list(Hold.objects.filter(reviewer=reviewer).values_list("item", flat=True))
    entry = free.filter(item__in=begun).first() if begun else None
    if entry := entry or free.first():
        siblings = Item.objects.filter(submission=entry.item.submission_id).values_list("pk", flat=True)
        hold(reviewer, free.filter(item__in=list(siblings)).values_list("item", flat=True))
        return entry.item
    hold(reviewer, [])
    return None


@transaction.atomic
def hold(reviewer: User, items: Iterable[int]) -> None:
    """These are served to the reviewer first. What they held before is let go."""
    until = timezone.now() + timedelta(minutes=HOLD_MINUTES)
    holds = [Hold(item_id=item, reviewer=reviewer, until=until) for item in items]
    Hold.objects.filter(reviewer=reviewer).delete()
    Hold.objects.bulk_create(holds)


def progress(queue: Queue, reviewer: User) -> tuple[int, int]:
    """How many of its items the reviewer has voted on, and how many more they could be given."""
    done = queue.entries.filter(item__in=_voted(reviewer)).exclude(item__in=_withdrawn(reviewer)).count()
    return done, 0 if queue.closed_at else _servable(queue.entries.all(), reviewer).count()


def left_in(queues: Iterable[Queue], reviewer: User) -> dict[int, int]:
    entries = _servable(Entry.objects.filter(queue__in=[q for q in queues if not q.closed_at]), reviewer)
    return dict(entries.values_list("queue").annotate(Count("pk")))


def why_empty(queue: Queue, reviewer: User) -> str:
    """Each item is counted once, under the first reason that applies."""
    if queue.closed_at:
        return "This queue is closed. A lead can reopen it."
    reasons = {
        "with your vote": Q(item__in=_voted(reviewer)) & ~Q(item__in=_withdrawn(reviewer)),
        "no longer in the latest grade": Q(item__stale=True),
        "with all the votes wanted": Q(wanted=0),
        **_bars(reviewer),
        "held by other reviewers for a few minutes": ~Q(pk__in=_unheld(queue.entries.all(), reviewer)),
        "that you skipped": Q(),
    }
    rest, parts = queue.entries.all(), []
    for words, condition in reasons.items():
        if count := rest.filter(condition).count():
            parts.append(f"{count:,} {words}")
            rest = rest.exclude(condition)
    if not parts:
        return "This queue has no items."
    total = queue.entries.count()
    return f"Nothing is left for you. The queue has {total:,} item{'s' * (total != 1)}: {', '.join(parts)}."


def _listed(rows: QuerySet[Any, Any], key: str) -> Q:
    """Reads all of the reviewer's rows once, which suits counting a queue."""
    return Q(item__in=rows.values(key))


def _looked_up(rows: QuerySet[Any, Any], key: str) -> Q:
    """Asks about each entry in turn, which suits finding the first few."""
    return Q(Exists(rows.filter(**{key: OuterRef("item")})))


def _servable(entries: QuerySet[Entry], reviewer: User, among: Among = _listed) -> QuerySet[Entry]:
    entries = entries.filter(wanted__gt=0)
    for bar in _bars(reviewer, among).values():
        entries = entries.exclude(bar)
    return entries


def _bars(reviewer: User, among: Among = _listed) -> dict[str, Q]:
    solving = Episode.objects.filter(solver=reviewer, ended_at=None).values("task")
    judged = Item.objects.filter(verdict__score__isnull=False)  # otherwise there was nothing to see
    known = among(_voted(reviewer), "item")
    for name in ("", F("item_id")):  # apart, so that each can use an index
        seen = judged.filter(submission__sightings__user=reviewer, submission__sightings__item_id=name)
        known |= among(seen, "pk")
    return {
        "of your own work": among(Item.objects.filter(submission__author=reviewer), "pk"),
        "in a language that you do not read": ~Q(language__in=reviewer.languages),
        "on a task where you have an open episode": among(
            Item.objects.filter(submission__task__in=solving), "pk"
        ),
        # Whoever withdrew a vote has cast their blind one already, and may vote again.
        "whose verdict you have seen": known & ~among(_withdrawn(reviewer), "item"),
    }


def _unheld(entries: QuerySet[Entry], reviewer: User) -> QuerySet[Entry]:
    others = Hold.objects.filter(item=OuterRef("item"), until__gt=timezone.now()).exclude(reviewer=reviewer)
    held = Subquery(others.values("item").annotate(count=Count("pk")).values("count"))
    return entries.filter(wanted__gt=Coalesce(held, 0))


def _voted(reviewer: User) -> QuerySet[Vote, Any]:
    return Vote.objects.filter(reviewer=reviewer).values("item")


def _withdrawn(reviewer: User) -> QuerySet[Vote, Any]:
    later = Vote.objects.filter(reviewer=reviewer, item=OuterRef("item"), pk__gt=OuterRef("pk"))
    return _voted(reviewer).filter(~Exists(later), verdict=Vote.Choice.WITHDRAWN)
