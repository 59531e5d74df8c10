"""What the votes on an item add up to."""

from collections.abc import Iterable
from statistics import fmean

from apps.grading.graders.abc.reward import penalty_of
from apps.reviews import rescoring
from apps.reviews.models import Item, Vote, Voter

# Scores agree if they are within two points of ten, and not on opposite sides of the cut from 2 to 4.
TOLERANCE = 0.2


def standing_votes(item: Item) -> list[Vote]:
    """Uses prefetched votes."""
    return standing_among(item.votes.all())


def standing_among(votes: Iterable[Vote]) -> list[Vote]:
    """Each reviewer's latest, unless they withdrew it."""
    latest = {vote.reviewer_id: vote for vote in votes}
    return [vote for vote in latest.values() if vote.verdict != Vote.Choice.WITHDRAWN]


def agree(*scores: float) -> bool:
    """A pass is 1 and a fail 0, so this serves verdicts and music alike."""
    low, high = min(scores), max(scores)
    return round(high - low, 6) <= TOLERANCE and penalty_of(10 * high) - penalty_of(10 * low) < 1


def refresh(item: Item) -> None:
    """Call it with the item locked, after any change to its votes, settlements, verdict or reviewers."""
    before = item.score
    votes = standing_votes(item)
    item.state, item.score = _standing(item, votes)
    item.save(update_fields=["state", "score", "verdict", "reviewers", "stale"])
    is_wanted = item.state == Item.State.OPEN and not item.stale
    item.entries.update(wanted=item.reviewers - len(votes) if is_wanted else 0)
    item.voters.all().delete()
    Voter.objects.bulk_create(
        Voter(queue_id=queue, reviewer_id=vote.reviewer_id, item=item, wanted=is_wanted)
        for queue in item.entries.values_list("queue", flat=True)
        for vote in votes
    )
    if item.score != before:
        rescoring.apply_votes(item.submission)


def _standing(item: Item, votes: list[Vote]) -> tuple[Item.State, float | None]:
    if settlement := item.settlements.last():
        return Item.State.SETTLED, settlement.score
    if len(votes) < item.reviewers:
        return Item.State.OPEN, None
    scores = [vote.score for vote in votes if vote.score is not None]
    if len(scores) < len(votes) or not agree(*scores):
        return Item.State.DISPUTED, None
    score, judged = round(fmean(scores), 6), item.verdict.score
    return Item.State.AGREED if judged is None or agree(score, judged) else Item.State.DISPUTED, score
