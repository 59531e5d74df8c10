"""The grades that people's verdicts give: one completes a grade without a reward, one stands beside it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from django.db import transaction
from django.utils import timezone

from apps.families import support_for
from apps.grading import grades
from apps.grading.graders.outcome import BY_PEOPLE, Item, Outcome, Suspicion
from apps.grading.models import Grade, Submission, Verdict
from apps.grading.versions import Terms
from apps.jobs.models import Job
from apps.reviews.retiring import is_retired

Scores = Mapping[tuple[str, str], float]  # by an item's id and hash


@transaction.atomic
def apply_votes(submission: Submission) -> None:
    Submission.objects.select_for_update().values("pk").get(pk=submission.pk)
    base = submission.grades.filter(kind=Grade.Kind.OFFICIAL, based_on=None).order_by("pk").last()
    if base is None:
        return
    verdicts = list(base.verdicts.all())
    judged = {verdict.key: verdict.score for verdict in verdicts if verdict.is_judged}
    reviewed = submission.review_items.filter(~is_retired()).values_list("item_id", "item_hash", "score")
    given = {(id, hash): score for id, hash, score in reviewed if score is not None and (id, hash) in judged}
    if base.status != Grade.Status.GRADED:
        gaps = {key for key, score in judged.items() if score is None}
        if not gaps <= given.keys():
            given = {}
        _record(base, Grade.Kind.OFFICIAL, verdicts, {key: given[key] for key in gaps & given.keys()})
        if given.keys() == gaps:  # no verdict of the judge's was reviewed
            given = {}
    _record(base, Grade.Kind.REVIEWED, verdicts, given)


def _record(base: Grade, kind: str, verdicts: Sequence[Verdict], given: Scores) -> None:
    """A new grade, unless the last of its kind holds these very verdicts."""
    last = base.rescored.filter(kind=kind).order_by("pk").last()
    if given == ({v.key: v.score for v in last.verdicts.filter(mark=BY_PEOPLE)} if last else {}):
        return
    items = [_item(verdict, given.get(verdict.key), base.submission) for verdict in verdicts]
    if given:
        outcome = support_for(base.submission.task).rescore(items, base.breakdown or {})
        count = "1 verdict" if len(given) == 1 else f"{len(given)} verdicts"
        outcome = replace(outcome, summary=f"{outcome.summary} People gave {count}.")
    else:  # they were taken back
        bounds = None if base.reward_min is None else (base.reward_min, base.reward_max or 0.0)
        status = cast(Any, base.status)
        outcome = Outcome(
            status, base.summary, base.reward, items=items, bounds=bounds, breakdown=base.breakdown
        )
    outcome = replace(outcome, warnings=[Suspicion(**warning) for warning in base.warnings])
    job = Job.objects.create(kind="apply_votes", state=Job.State.DONE, finished_at=timezone.now())
    grades.record(job, base.submission, Terms(base.grader_version, base.amendment, kind), outcome, [], base)


def _item(verdict: Verdict, score: float | None, submission: Submission) -> Item:
    item = verdict.as_item()
    detail = "Decided by example or practice votes." if submission.is_example else "Decided by people."
    return item if score is None else replace(item, score=score, detail=detail, mark=BY_PEOPLE)
