"""What a reviewer is told about an item once they have voted on it, and only then."""

import json
from dataclasses import dataclass

from django.db.models import prefetch_related_objects

from apps.accounts.models import User
from apps.grading.graders.abc.judging import SCORE
from apps.grading.graders.judge import answer_in
from apps.grading.models import Verdict
from apps.reviews import panel, voting
from apps.reviews.exhibits import exchanges_of
from apps.reviews.models import Item, Settlement, Vote


@dataclass(frozen=True)
class Disclosure:
    item: Item
    scored: bool
    mine: list[Vote]  # oldest first
    others: list[Vote]
    judge_reason: str
    settlement: Settlement | None

    @property
    def first(self) -> Vote:
        return self.mine[0]

    @property
    def latest(self) -> Vote:
        return self.mine[-1]

    @property
    def withdrawn(self) -> bool:
        return self.latest.verdict == Vote.Choice.WITHDRAWN

    @property
    def words(self) -> Vote:
        """The vote whose reason and quotation a change of mind starts from."""
        return next(vote for vote in reversed(self.mine) if vote.verdict != Vote.Choice.WITHDRAWN)

    @property
    def agrees(self) -> bool | None:
        mine, judged = self.latest.score, self.item.verdict.score
        return None if mine is None or judged is None else panel.agree(mine, judged)


def disclose(item: Item, reviewer: User) -> Disclosure | None:
    votes = list(item.votes.all())
    if not (mine := [vote for vote in votes if vote.reviewer_id == reviewer.pk]):
        return None
    others = [vote for vote in panel.standing_among(votes) if vote.reviewer_id != reviewer.pk]
    prefetch_related_objects(others, "reviewer")
    scored = voting.is_scored(item)
    return Disclosure(item, scored, mine, others, judge_reason(item.verdict, scored), item.settlements.last())


def judge_reason(verdict: Verdict, scored: bool) -> str:
    """A piece's reasons are kept from its solver, so they are only in the judge's reply."""
    if scored and verdict.score is not None:
        return _reasons_in(exchanges_of(verdict).values_list("reply", flat=True).last()) or verdict.detail
    return verdict.detail


def _reasons_in(reply: str | None) -> str:
    try:
        content = answer_in(json.loads(reply or "")["choices"][0]["message"])
    except ValueError:  # only the start of a long reply is kept
        return ""
    return SCORE.sub("", content.rpartition("</think>")[2]).encode(errors="replace").decode().strip()
