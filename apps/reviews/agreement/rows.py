"""Stored votes, settlements and the judge's verdicts as one table, which is both exported and measured."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from apps.families import FAMILIES
from apps.grading.models import WRITTEN_LABEL, Grade, GraderVersion, Origin, Verdict
from apps.reviews.models import Entry, Item, Queue, Settlement, Vote
from apps.reviews.retiring import is_retired

Row = dict[str, Any]
JUDGE = "judge"
EXAMPLE_JUDGE = "example"  # in place of a version and its model, which gave no such verdict
CHUNK = 900  # items read at a time
COLUMNS: dict[str, type] = {
    "item": str,
    "rater": str,
    "verdict": str,
    "score": float,  # from 0 to 10, where the verdict is "score"
    "record": str,  # "judge", "vote" or "settlement"
    "blind": bool,
    "latest": bool,  # whether nothing has replaced it
    "selection": str,
    "scored": bool,  # whether the item takes a score, and not pass or fail
    "tier": str,
    "language": str,
    "judge_version": str,
    "task": str,
    "submission": str,
    "origin": str,
    "rubric_item": str,
    "item_hash": str,
    "stale": bool,  # whether the rubric in force has reworded or removed the item
    "cause": str,
    "reason": str,
    "quote": str,
    "created_at": str,
}
_EMPTY: Row = dict.fromkeys(COLUMNS)


def is_random() -> Exists:
    return Exists(Entry.objects.filter(item=OuterRef("pk"), queue__selection=Queue.Selection.RANDOM))


def is_reviewed() -> Any:
    votes, settlements = (model.objects.filter(item=OuterRef("pk")) for model in (Vote, Settlement))
    return Exists(votes) | Exists(settlements)


def vote_rows(items: QuerySet[Item] | None = None) -> Iterator[Row]:
    """For each item that somebody has reviewed: the judge's verdicts, every vote and every settlement."""
    chosen = (Item.objects.all() if items is None else items).filter(is_reviewed())
    found = iter(
        chosen.annotate(random=is_random(), retired=is_retired())
        .order_by("submission", "pk")
        .values_list(
            *("pk", "verdict", "random", "submission", "item_id", "item_hash", "verdict__tier"),
            *("submission__origin", "submission__task", "submission__task__family"),
            *("submission__task__language", "retired"),
        )
    )
    while chunk := list(islice(found, CHUNK)):
        keys = [each[0] for each in chunk]
        verdicts, votes, settlements = (
            _verdicts({each[3] for each in chunk}),
            _votes(keys),
            _settlements(keys),
        )
        for pk, current, random, submission, id, hash, tier, origin, task, family, language, stale in chunk:
            scored = FAMILIES[family].scored
            about = _EMPTY | {
                "item": str(pk),
                "selection": (Queue.Selection.RANDOM if random else Queue.Selection.PICKED).value,
                "scored": scored,
                "tier": tier,
                "language": language,
                "task": task,
                "submission": str(submission),
                "origin": origin,
                "rubric_item": id,
                "item_hash": hash,
                "stale": stale,
            }
            judged = _of_each_version(verdicts[submission, id, hash], current)
            if origin == Origin.DEMO:
                about["selection"] = Queue.Selection.EXAMPLES.value
            for score, row in (*judged, *votes[pk], *settlements[pk]):
                yield about | row | _verdict(score, scored)


def _verdict(score: float | None, scored: bool) -> Row:
    if score is None:
        return {}
    if scored:
        return {"verdict": "score", "score": round(10 * score, 6)}
    return {"verdict": "pass" if score else "fail"}


Given = list[tuple[float | None, Row]]  # each with its score from 0 to 1
Judged = list[tuple[int, float | None, str]]  # a verdict's key, score and grader version


def _verdicts(submissions: set[Any]) -> dict[tuple[Any, str, str], Judged]:
    names = {version.pk: _name(version) for version in GraderVersion.objects.all()}
    own = Grade.objects.filter(submission__in=submissions, kind=Grade.Kind.OFFICIAL, based_on=None)
    grades = {each[0]: each[1:] for each in own.values_list("pk", "submission", "grader_version")}
    verdicts = Verdict.objects.filter(grade__in=own, method="llm")
    of_examples = verdicts.filter(grade__submission__origin=Origin.DEMO, detail__startswith=WRITTEN_LABEL)
    written = set(of_examples.values_list("pk", flat=True))
    found = defaultdict(list)
    for pk, grade, id, hash, score in verdicts.values_list("pk", "grade", "item_id", "item_hash", "score"):
        if grade in grades:  # or it came in between the two queries
            submission, version = grades[grade]
            name = EXAMPLE_JUDGE if pk in written else names.get(version, "")
            found[submission, id, hash].append((pk, score, name))
    return found


def _name(version: GraderVersion) -> str:
    return f"v{version.number} {version.options.get('model') or ''}".strip()


def _of_each_version(verdicts: Judged, current: int) -> Given:
    """Each version's latest verdict, and the one in force even if the judge gave no answer."""
    kept = {current, *{version: pk for pk, score, version in verdicts if score is not None}.values()}
    row = {"rater": JUDGE, "record": JUDGE, "verdict": ""}
    return [
        (score, row | {"judge_version": version, "latest": pk == current})
        for pk, score, version in verdicts
        if pk in kept
    ]


def _votes(items: list[int]) -> dict[int, Given]:
    fields = ("item", "reviewer__username", "verdict", "score", "blind", "reason", "quote", "created_at")
    votes = list(Vote.objects.filter(item__in=items).values_list(*fields))
    latest = {vote[:2]: vote for vote in votes}
    found = defaultdict(list)
    for vote in votes:
        item, name, verdict, score, blind, reason, quote, at = vote
        row = {"rater": _person(name), "record": "vote", "verdict": verdict, "blind": blind, "reason": reason}
        row |= {"quote": quote, "latest": latest[item, name] is vote, "created_at": at.isoformat()}
        found[item].append((score, row))
    return found


def _settlements(items: list[int]) -> dict[int, Given]:
    settlements = list(Settlement.objects.filter(item__in=items).select_related("lead"))
    latest = {each.item_id: each for each in settlements}
    found = defaultdict(list)
    for each in settlements:
        row: Row = {"rater": _person(each.lead.username), "record": "settlement", "verdict": "undecidable"}
        row |= {"blind": False, "latest": latest[each.item_id] is each, "cause": each.cause}
        row |= {"reason": each.note, "created_at": each.created_at.isoformat()}
        found[each.item_id].append((each.score, row))
    return found


def _person(name: str) -> str:
    return f"{name} (person)" if name.casefold() == JUDGE else name
