"""Which item a reviewer gets next. Nothing here depends on which verdict the judge gave."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from apps.accounts.models import User
from apps.reviews.bars import OWN, SEEN, SOLVING, VOTED, VOTED_AND_WANTED, listed, looked_up
from apps.reviews.models import Entry, Hold, Item, Queue

HOLD_MINUTES = 10
BARS = (OWN, SOLVING, *SEEN)  # beside the reviewer's own vote


@transaction.atomic
def next_item(
    queue: Queue, reviewer: User, skipping: Iterable[int] = (), items: QuerySet[Item] | None = None
) -> Item | None:
    """It is held for the reviewer, with the rest of its submission. `skipping` has items' keys.

    It is read from `items`, if the caller wants more of it than its own row.
    """
    closed_at = Queue.objects.select_for_update().values_list("closed_at", flat=True).get(pk=queue.pk)
    if closed_at or not reviewer.may_reveal:
        return None
    servable = queue.entries.filter(_wanted_from(reviewer), ~looked_up(reviewer, VOTED, *BARS))
    free = _unheld(servable, reviewer).exclude(item__in=list(skipping)).values_list("item", flat=True)
    # By entries' keys, so that the index of those wanted is searched and not read through.
    begun = list(Entry.objects.filter(item__holds__reviewer=reviewer).values_list("pk", flat=True))
    key = free.filter(pk__in=begun).first() if begun else None
    if key := key or free.first():
        item = (Item.objects if items is None else items).get(pk=key)
        siblings = Entry.objects.filter(item__submission=item.submission_id).values("pk")
        hold(reviewer, free.filter(pk__in=siblings))
        return item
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
    done = queue.voters.filter(reviewer=reviewer).count()
    return done, 0 if queue.closed_at else queue.entries.filter(_left_for(reviewer)).count()


def left_in(queues: Iterable[Queue], reviewer: User) -> dict[int, int]:
    entries = Entry.objects.filter(_left_for(reviewer), queue__in=[q for q in queues if not q.closed_at])
    return dict(entries.values_list("queue").annotate(Count("pk")))


def unreadable(queue: Queue, reviewer: User) -> int:
    """How many items that want votes are in a language that the reviewer does not read."""
    wanted = queue.entries.filter(wanted__gt=0)
    return 0 if queue.closed_at else wanted.exclude(language__in=reviewer.languages).count()


def why_empty(queue: Queue, reviewer: User) -> str:
    """Each item is counted once, under the first reason that applies."""
    if queue.closed_at:
        return "This queue is closed. A lead can reopen it."
    reasons = {
        "with your vote": listed(reviewer, VOTED),
        "no longer in the latest grade": Q(item__stale=True),
        "with all the votes wanted": Q(wanted=0),
        "of your own work": listed(reviewer, OWN),
        "in a language that you do not read": ~Q(language__in=reviewer.languages),
        "on a task where you have an open episode": listed(reviewer, SOLVING),
        "whose verdict you have seen": listed(reviewer, *SEEN),
        "held by other reviewers for a few minutes": ~Q(pk__in=_unheld(queue.entries.all(), reviewer)),
        "that you skipped": Q(),
    }
    rest, parts = queue.entries.all(), []
    if not (total := rest.count()):
        return "This queue has no items."
    if rest.filter(reasons["with your vote"]).count() == total:
        return "You have voted on every item."
    for words, condition in reasons.items():
        if count := rest.filter(condition).count():
            parts.append(f"{count:,} {words}")
            rest = rest.exclude(condition)
    return f"Nothing is left for you. The queue has {total:,} item{'s' * (total != 1)}: {', '.join(parts)}."


def _wanted_from(reviewer: User) -> Q:
    return Q(wanted__gt=0, language__in=reviewer.languages)


def _left_for(reviewer: User) -> Q:
    return _wanted_from(reviewer) & ~listed(reviewer, VOTED_AND_WANTED, *BARS)


def _unheld(entries: QuerySet[Entry], reviewer: User) -> QuerySet[Entry]:
    others = Hold.objects.filter(item=OuterRef("item"), until__gt=timezone.now()).exclude(reviewer=reviewer)
    held = Subquery(others.values("item").annotate(count=Count("pk")).values("count"))
    return entries.filter(wanted__gt=Coalesce(held, 0))
