"""Making and changing review queues."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import BigIntegerField, Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from apps.accounts.models import User
from apps.grading.graders.outcome import LEFT_OUT
from apps.grading.models import Grade, Submission, Verdict
from apps.jobs.errors import Failure
from apps.jobs.progress import Progress, silent
from apps.jobs.queue import enqueue
from apps.reviews import panel, retiring
from apps.reviews.models import Entry, Item, Queue, Sighting

ITEM_LIMIT = 10_000  # added to a queue at once
REVIEWER_LIMIT = 20
STANDING_NAME = "Picked by hand"
EXAMPLES_NAME = "Example verdicts"
RECOUNT_STEP = 100  # items in one transaction

Criteria = dict[str, Any]


def judged(submission: Submission | None = None) -> QuerySet[Verdict]:
    """What can be reviewed: the judge's items in the grader's latest official grade of each submission."""
    # Not `based_on=None`: SQLite would search that column's index, where most grades are null.
    official = Grade.objects.alias(base=Coalesce("based_on", 0, output_field=BigIntegerField())).filter(
        kind=Grade.Kind.OFFICIAL, base=0
    )
    verdicts = Verdict.objects.filter(grade__submission=submission) if submission else Verdict.objects.all()
    latest = official.filter(submission=OuterRef("grade__submission")).order_by("-pk").values("pk")[:1]
    in_force = ~retiring.is_retired("grade__submission")
    return verdicts.filter(in_force, method="llm", grade=Subquery(latest)).exclude(mark=LEFT_OUT)


def awaiting(submission: Submission | None = None) -> QuerySet[Verdict]:
    """Those with no verdict of the judge's, on which people have yet to vote."""
    voted = Item.objects.filter(verdict=OuterRef("pk")).exclude(state=Item.State.OPEN)
    return judged(submission).filter(~Exists(voted), score=None).exclude(grade__status=Grade.Status.GRADED)


@transaction.atomic
def draw(
    selection: str,
    verdicts: QuerySet[Verdict],
    size: int,
    seed: int,
    author: User,
    reviewers: int,
    name: str,
    criteria: Criteria,
) -> Queue:
    """Every verdict has the same chance. For a random queue, the caller has not chosen them by their scores.

    With a `verdict` among the criteria, the queue's author knows every verdict in it.
    """
    keys = list(verdicts.values_list("pk", flat=True))
    criteria = criteria | {"size": size, "seed": seed, "population": len(keys)}
    by_verdict = "verdict" in criteria
    # A name such as "The judge's fails" would tell the reviewers too.
    queue = _create(selection, author, reviewers, "" if by_verdict else name, criteria)
    _add(queue, _drawn(keys, size, seed), reviewers, seed)
    if by_verdict:
        Sighting.objects.bulk_create(
            Sighting(user=author, submission_id=submission, item_id=item_id)
            for submission, item_id in queue.items.values_list("submission", "item_id")
        )
    return queue


sample = partial(draw, Queue.Selection.RANDOM)
select = partial(draw, Queue.Selection.PICKED)


@transaction.atomic
def pick(verdicts: Iterable[Verdict], author: User, reviewers: int = 1, queue: Queue | None = None) -> Queue:
    if queue is None:
        fields = {
            "name": STANDING_NAME,
            "selection": Queue.Selection.PICKED,
            "reviewers": 1,
            "author": author,
        }
        queue = Queue.objects.get_or_create(fields, standing=True)[0]
    if queue.selection != Queue.Selection.PICKED:
        raise Failure("A random sample cannot take hand-picked items. Choose a hand-picked queue.")
    _add(queue, [verdict.pk for verdict in verdicts], max(reviewers, queue.reviewers))
    return queue


def of_examples() -> Queue | None:
    return Queue.objects.filter(selection=Queue.Selection.EXAMPLES).first()


@transaction.atomic
def add_examples(verdicts: Iterable[Verdict]) -> Queue:
    fields = {"name": EXAMPLES_NAME, "reviewers": 1}
    queue = Queue.objects.get_or_create(fields, selection=Queue.Selection.EXAMPLES)[0]
    _add(queue, [verdict.pk for verdict in verdicts], queue.reviewers)
    return queue


def close(queue: Queue) -> None:
    """What is picked after the standing queue is closed starts a new one."""
    Queue.objects.filter(pk=queue.pk, closed_at=None).update(closed_at=timezone.now(), standing=False)


def reopen(queue: Queue) -> None:
    Queue.objects.filter(pk=queue.pk).update(closed_at=None)


@transaction.atomic
def set_reviewers(queue: Queue, reviewers: int, lead: User) -> None:
    queue.reviewers, queue.job = reviewers, None
    if queue.entries.count() > RECOUNT_STEP:
        queue.job = enqueue("recount_queue", owner=lead, queue=queue.pk)
    queue.save(update_fields=["reviewers", "job"])
    if not queue.job:
        recount(queue, silent)


def recount(queue: Queue, progress: Progress) -> None:
    """Each item comes to want the most reviewers that any of its queues asks for."""
    keys = list(queue.items.exclude(reviewers=_most()).values_list("pk", flat=True))
    for start in range(0, len(keys), RECOUNT_STEP):
        progress("Counting the votes again", start, len(keys), "items")
        with transaction.atomic():
            items = Item.objects.filter(pk__in=keys[start : start + RECOUNT_STEP])
            items.update(reviewers=_most())
            _refresh(items)


def unread(queue: Queue) -> dict[str, int]:
    """For each language, its items that want more votes than there are reviewers who read it."""
    team = [user.languages for user in User.objects.filter(is_active=True) if user.may_reveal]
    rows = queue.entries.filter(wanted__gt=0).values_list("language", "item__reviewers")
    short: dict[str, int] = defaultdict(int)
    for language, reviewers, count in rows.annotate(count=Count("pk")):
        if reviewers > sum(language in languages for languages in team):
            short[language] += count
    return dict(short)


def _most() -> Subquery:
    queues = Queue.objects.filter(entries__item=OuterRef("pk"))
    return Subquery(queues.order_by("-reviewers").values("reviewers")[:1])


def _create(selection: str, author: User, reviewers: int, name: str, criteria: Criteria) -> Queue:
    queue = Queue.objects.create(selection=selection, author=author, reviewers=reviewers, criteria=criteria)
    queue.name = name or f"{queue.get_selection_display()} {queue.pk}"
    queue.save(update_fields=["name"])
    return queue


def _drawn(keys: list[int], size: int, seed: int) -> list[int]:
    return random.Random(seed).sample(sorted(keys), min(size, len(keys)))


def _add(queue: Queue, keys: Sequence[int], reviewers: int, seed: int = 0) -> None:
    if len(keys) > ITEM_LIMIT:
        raise Failure(f"At most {ITEM_LIMIT:,} items can be queued at once. Choose fewer.")
    verdicts = judged().filter(pk__in=keys)
    columns = ("grade__submission", "pk", "item_id", "item_hash", "grade__submission__task__language")
    grouped: dict[UUID, list[tuple[Any, ...]]] = defaultdict(list)
    for row in verdicts.values_list(*columns):
        grouped[row[0]].append(row)
    if not grouped:
        raise Failure("There is nothing to review: only a judge's items in a latest grade can be queued.")
    # Shuffled, so that a queue left half done is still a fair sample, and its order tells nothing.
    groups = list(grouped.values())
    random.Random(f"order {seed}").shuffle(groups)
    rows = [row for group in groups for row in group]
    Item.objects.bulk_create(
        (Item(submission_id=of, verdict_id=pk, item_id=id, item_hash=hash) for of, pk, id, hash, _ in rows),
        ignore_conflicts=True,
    )
    items = Item.objects.filter(verdict__in=keys)
    item_of = dict(items.values_list("verdict", "pk"))
    Entry.objects.bulk_create(
        (Entry(queue=queue, item_id=item_of[pk], language=language) for _, pk, _, _, language in rows),
        ignore_conflicts=True,
    )
    items.filter(reviewers__lt=reviewers).update(reviewers=reviewers)
    _refresh(items)


def _refresh(items: QuerySet[Item]) -> None:
    """Most have no vote yet, and need no more than their entries' count."""
    touched = items.filter(Q(votes__isnull=False) | Q(settlements__isnull=False) | Q(stale=True))
    wanted = Subquery(Item.objects.filter(pk=OuterRef("item")).values("reviewers"))
    Entry.objects.filter(item__in=items).update(wanted=wanted)
    for item in Item.objects.filter(pk__in=touched).select_for_update():
        panel.refresh(item)
