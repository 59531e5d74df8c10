"""Each attempt's result on each item: a rubric's items, music's checks, or the hidden tests."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from uuid import UUID

from django.db.models import prefetch_related_objects

from apps.families import support_for
from apps.grading.graders.outcome import BY_PEOPLE, LEFT_OUT
from apps.grading.models import Grade, Verdict
from apps.lab.explaining import test_results
from apps.lab.explaining.runners.cases import ERROR, FAILED, PASSED, SKIPPED
from apps.reviews import models as reviews
from apps.tasks.models import Task

Key = tuple[str, str]
TEST = "test"  # in place of an item's hash
ABSENT, UNDECIDED = "not checked", "undecided"
USABLE = (Grade.Status.GRADED, Grade.Status.PENDING)


@dataclass(frozen=True)
class Result:
    score: float | None = None
    gap: str = ""  # why there is no score
    note: str = ""
    people: float | None = None  # their verdict beside the judge's
    disputed: bool = False


@dataclass
class Item:
    key: Key
    label: str
    about: str = ""
    scored: bool = False  # from 0 to 10, not pass or fail
    reworded: bool = False
    results: dict[UUID, Result] = field(default_factory=dict)  # by submission


def items_of(task: Task, grades: Sequence[Grade]) -> list[Item]:
    """A grade that is a fault gives no results: what it did score may be the fault's doing."""
    usable = [grade for grade in grades if grade.status in USABLE]
    return [*_verdicts(task, usable), *_tests(usable)]


def _verdicts(task: Task, grades: Sequence[Grade]) -> list[Item]:
    owners = {grade.pk: grade.submission_id for grade in grades}
    under_review = reviews.Item.objects.filter(submission__task=task, stale=False)
    reviewed = {(each.submission_id, (each.item_id, each.item_hash)): each for each in under_review}
    checks = Grade.objects.filter(pk__in=owners).values_list("breakdown__checks", flat=True).last() or []
    labels, scored = {check["id"]: check["label"] for check in checks}, support_for(task).scored
    items: dict[Key, Item] = {}
    for verdict in Verdict.objects.filter(grade__in=owners).defer("detail", "anchor"):
        if verdict.key not in items:
            items[verdict.key] = _item(verdict, labels, scored)
        submission = owners[verdict.grade_id]
        items[verdict.key].results[submission] = _result(verdict, reviewed.get((submission, verdict.key)))
    wordings = Counter(id for id, _ in items)
    order = {id: place for place, id in enumerate(dict.fromkeys([*labels, *wordings]))}
    ordered = sorted(items.values(), key=lambda item: order[item.key[0]])
    return [replace(item, reworded=wordings[item.key[0]] > 1) for item in ordered]


def _item(verdict: Verdict, labels: dict[str, str], scored: bool) -> Item:
    if scored and verdict.is_judged:
        return Item(verdict.key, "Score as music", "judged, out of 10", scored=True)
    if verdict.item_hash:
        facts = (verdict.item_id, "judged" if verdict.method == "llm" else verdict.method, verdict.tier)
        return Item(verdict.key, verdict.question or verdict.item_id, " · ".join(filter(None, facts)))
    return Item(verdict.key, labels.get(verdict.item_id, f"All {verdict.item_id}"), verdict.method)


def _result(verdict: Verdict, review: reviews.Item | None) -> Result:
    if verdict.mark == BY_PEOPLE:
        return Result(verdict.score, note=BY_PEOPLE)
    gap = "" if verdict.score is not None else LEFT_OUT if verdict.mark == LEFT_OUT else UNDECIDED
    disputed = review is not None and review.state == reviews.Item.State.DISPUTED
    return Result(verdict.score, gap, "" if gap else verdict.mark, review.score if review else None, disputed)


def _tests(grades: Sequence[Grade]) -> list[Item]:
    """Those that fail most come first."""
    prefetch_related_objects(list(grades), "steps")
    runs = [(grade, test_results.results_of(grade)) for grade in grades]
    outcomes = {
        PASSED: Result(1),
        FAILED: Result(0),
        ERROR: Result(0, note=ERROR),
        SKIPPED: Result(gap=SKIPPED),
    }
    results: dict[str, dict[UUID, Result]] = defaultdict(dict)
    for grade, run in runs:
        for case in run.cases:
            results[case.name][grade.submission_id] = outcomes[case.outcome]
    for suite in _suites(runs):
        _add_unnamed_passes(suite, results)
    items = [Item((name, TEST), name, results=each) for name, each in results.items()]
    return sorted(
        items, key=lambda item: (-sum(each.score == 0 for each in item.results.values()), item.label)
    )


Run = tuple[Grade, test_results.Results]


def _suites(runs: Sequence[Run]) -> list[list[Run]]:
    """The runs of the same tests."""
    suites: dict[tuple[str, int | None], list[Run]] = defaultdict(list)
    for grade, run in runs:
        if run.ran and not run.lost:
            suites[grade.revision_id, grade.amendment_id].append((grade, run))
    return list(suites.values())


def _add_unnamed_passes(runs: Sequence[Run], results: dict[str, dict[UUID, Result]]) -> None:
    """A quiet runner names only failures. If it ran every test and named every failure, the rest passed."""
    most = max(sum((grade.counts or {}).values()) for grade, _ in runs)
    names = {case.name for _, run in runs for case in run.cases if case.outcome != ERROR}
    for grade, run in runs:
        counts, named = grade.counts or {}, Counter(case.outcome for case in run.cases)
        others = sum(counts.values()) - counts.get("passed", 0)
        whole = sum(counts.values()) == most and others == named.total() - named[PASSED]
        unnamed = [name for name in names if grade.submission_id not in results[name]]
        if whole and len(unnamed) <= counts.get("passed", 0) - named[PASSED]:
            for name in unnamed:
                results[name][grade.submission_id] = Result(1, note="by count")
