"""What the reward would have been with people's verdicts in place of the judge's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Max

from apps.batching import batched
from apps.families import FAMILIES
from apps.grading.graders.outcome import BY_PEOPLE, LEFT_OUT, Item
from apps.grading.models import Grade, Verdict
from apps.reviews.agreement import measures
from apps.reviews.agreement.cases import VIEWS, Case
from apps.reviews.agreement.rows import CHUNK


@dataclass(frozen=True, slots=True)
class Effect:
    judge: float
    people: float
    reviewed: int  # of the submission's judged items
    judged: int


Effects = dict[str, Effect]  # by submission
GROUPS = {
    "all": lambda effect: True,
    "fully_reviewed": lambda effect: effect.reviewed == effect.judged,
    "raised": lambda effect: effect.people > effect.judge,
    "lowered": lambda effect: effect.people < effect.judge,
}


def effects_of(cases: Iterable[Case]) -> dict[str, Effects]:
    """For each view. A submission has none unless its grader's own latest grade has a reward."""
    reviewed = defaultdict(list)
    for case in cases:
        if case.real:
            reviewed[case.submission].append(case)
    effects: dict[str, Effects] = {view: {} for view in VIEWS}
    for submission, family, reward, breakdown, items in _grades(reviewed):
        judged = {(i.id, i.hash): i.score for i in items if i.method == "llm" and i.mark != LEFT_OUT}
        for view in VIEWS:
            given = {
                case.key: verdict / 10 if case.scored else verdict
                for case in reviewed[submission]
                if case.key in judged and (verdict := case.people(view)) is not None
            }
            changed = {key: score for key, score in given.items() if score != judged[key]}
            people = _rescored(family, items, breakdown, changed) if changed else reward
            if given and people is not None:
                effects[view][submission] = Effect(reward, people, len(given), len(judged))
    return effects


def summary(effects: Sequence[Effect]) -> dict[str, Any]:
    changes = [effect.people - effect.judge for effect in effects]
    return {
        "submissions": len(effects),
        "judge": measures.mean([effect.judge for effect in effects]),
        "people": measures.mean([effect.people for effect in effects]),
        "change": measures.mean(changes),
        "absolute_change": measures.mean([abs(change) for change in changes]),
        "reviewed_items": sum(effect.reviewed for effect in effects),
        "judged_items": sum(effect.judged for effect in effects),
    }


def _rescored(family: str, items: list[Item], breakdown: Any, given: dict[Any, float]) -> float | None:
    items = [
        replace(item, score=given[key], mark=BY_PEOPLE) if (key := (item.id, item.hash)) in given else item
        for item in items
    ]
    return FAMILIES[family].rescore(items, breakdown or {}).reward


def _grades(submissions: Iterable[Any]) -> Iterator[tuple[str, str, Any, Any, list[Item]]]:
    for chunk in batched(submissions, CHUNK):
        own = Grade.objects.filter(submission__in=chunk, kind=Grade.Kind.OFFICIAL, based_on=None)
        latest = list(own.values("submission").annotate(last=Max("pk")).values_list("last", flat=True))
        items = defaultdict(list)
        fields = ("grade", "item_id", "score", "weight", "item_hash", "method", "tier", "mark")
        for grade, id, score, weight, hash, method, tier, mark in Verdict.objects.filter(
            grade__in=latest
        ).values_list(*fields):
            items[grade].append(Item(id, score, weight, "", hash, method, tier, mark=mark))
        graded = Grade.objects.filter(pk__in=latest, status=Grade.Status.GRADED)
        for pk, submission, family, reward, breakdown in graded.values_list(
            "pk", "submission", "submission__task__family", "reward", "breakdown"
        ):
            yield str(submission), family, reward, breakdown, items[pk]
