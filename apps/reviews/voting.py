"""Casting votes, settling disagreements, and who has seen what."""

from django.db import connection, transaction

from apps.accounts.models import User
from apps.families import support_for
from apps.grading.models import Submission, Verdict
from apps.jobs.errors import Failure
from apps.reviews import panel
from apps.reviews.models import Item, Settlement, Sighting, Vote

TEXT_LIMIT = 10_000  # characters of a reason or a quotation
SCORES = {Vote.Choice.PASS: 1.0, Vote.Choice.FAIL: 0.0}
UNDECIDED = (Vote.Choice.UNSURE, Vote.Choice.BAD_RUBRIC, Vote.Choice.WITHDRAWN)
# In standard SQL for the reason that `bars.py` gives.
_SEEN = """
    SELECT 1 FROM reviews_item i WHERE i.id = %s AND (
        EXISTS (
            SELECT 1 FROM reviews_sighting s
            WHERE s.user_id = %s AND s.submission_id = i.submission_id AND s.item_id IN ('', i.item_id))
        OR EXISTS (
            SELECT 1 FROM reviews_vote v WHERE v.reviewer_id = %s AND v.item_id IN (
                SELECT w.id FROM reviews_item w
                WHERE w.submission_id = i.submission_id AND w.item_id = i.item_id)))"""


def item_for(verdict: Verdict) -> Item:
    """The verdict is a grader's, on a judged item."""
    names = {"item_id": verdict.item_id, "item_hash": verdict.item_hash}
    found = Item.objects.get_or_create({"verdict": verdict}, submission=verdict.grade.submission, **names)
    return found[0]


def is_scored(item: Item) -> bool:
    """Whether a vote on it is a score from 0 to 10, and not pass or fail."""
    return support_for(item.submission.task).scored


def may_review(user: User, submission: Submission) -> bool:
    return user.may_reveal and submission.author_id != user.pk


def choices(item: Item) -> dict[str, tuple[Vote.Choice, float | None]]:
    """What a form may send, to the vote's verdict and score."""
    undecided: dict[str, tuple[Vote.Choice, float | None]] = {each: (each, None) for each in UNDECIDED}
    if is_scored(item):
        return {str(points): (Vote.Choice.SCORE, points / 10) for points in range(11)} | undecided
    return {choice.value: (choice, score) for choice, score in SCORES.items()} | undecided


@transaction.atomic
def cast(item: Item, reviewer: User, choice: str, reason: str = "", quote: str = "") -> Vote:
    """The same vote sent twice is stored once."""
    _lock(item, reviewer)
    verdict, score = _chosen(item, choice)
    fields = {"verdict": verdict, "score": score, "reason": _text(reason), "quote": _text(quote)}
    latest = item.votes.filter(reviewer=reviewer).last()
    if latest is None and verdict == Vote.Choice.WITHDRAWN:
        raise Failure("You have no vote on this item to withdraw.")
    if latest and all(getattr(latest, name) == value for name, value in fields.items()):
        return latest
    blind = latest is None and not has_seen(reviewer, item)
    vote = Vote.objects.create(item=item, reviewer=reviewer, blind=blind, **fields)
    item.holds.filter(reviewer=reviewer).delete()
    panel.refresh(item)
    return vote


@transaction.atomic
def settle(item: Item, lead: User, choice: str, cause: str, note: str = "") -> Settlement:
    _lock(item, lead)
    if not lead.is_lead:
        raise Failure("Only a lead can settle an item.")
    if cause not in Settlement.Cause.values:
        raise Failure("Name the cause of the disagreement.")
    score = _chosen(item, choice)[1]
    settlement = Settlement.objects.create(item=item, lead=lead, score=score, cause=cause, note=_text(note))
    panel.refresh(item)
    return settlement


def note_sighting(user: User, submission: Submission, item_id: str = "") -> None:
    """Every page that shows a verdict on somebody else's work calls this first."""
    if not submission.sightings.filter(user=user, item_id__in=["", item_id]).exists():
        Sighting.objects.create(user=user, submission=submission, item_id=item_id)


def has_seen(user: User, item: Item) -> bool:
    """A vote is its own sighting, also where the item has since been reworded."""
    with connection.cursor() as cursor:
        cursor.execute(_SEEN, [item.pk, user.pk, user.pk])
        return cursor.fetchone() is not None


def _lock(item: Item, user: User) -> None:
    submission, verdict = item.submission, item.verdict
    item.refresh_from_db(from_queryset=Item.objects.select_for_update())
    item.submission = submission  # these rows never change, so they are not read again
    if item.verdict_id == verdict.pk:
        item.verdict = verdict
    if not may_review(user, item.submission):
        raise Failure("Only reviewers and leads review, and nobody reviews their own work.")


def _chosen(item: Item, choice: str) -> tuple[Vote.Choice, float | None]:
    if choice not in (known := choices(item)):
        raise Failure(f"A vote on this item is one of: {', '.join(known)}.")
    return known[choice]


def _text(text: str) -> str:
    if len(text) > TEXT_LIMIT or "\0" in text:
        raise Failure(f"A reason or quotation holds at most {TEXT_LIMIT:,} characters, and no NUL.")
    return text.replace("\r\n", "\n").strip()
