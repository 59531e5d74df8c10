"""From the items' scores to a reward."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from apps.tasks.rubrics import RubricItem

from ..outcome import LEFT_OUT, NO_VERDICT, Item, ItemCounts, Outcome, Suspicion
from .options import RubricOptions

PASS = 0.999

# An item's mark says what was unusual about it. With one of the first group, a rule scores 0, as upstream.
RAISED, TIMED_OUT, NO_RESULT, NOT_RUN = "raised", "timed out", "no result", "not run"
MISSING_PACKAGE, NOT_A_NUMBER, UNKNOWN_METHOD = "missing package", "not a number", "unknown method"
KILLED = "killed"

FAULTS = {
    MISSING_PACKAGE: "A rule needs a Python package that the console's helper image lacks.",
    KILLED: "A rule was killed, as happens at the memory limit.",
    NOT_A_NUMBER: "A rule gave a score that is not a finite number.",
    UNKNOWN_METHOD: "The rubric has an item of a kind that the console does not know.",
}
WARNINGS = {
    RAISED: ("rule-raised", "A rule raised an error, and scores 0."),
    TIMED_OUT: ("rule-timed-out", "A rule ran out of time, and scores 0."),
    NO_RESULT: ("rule-no-result", "A rule returned no usable result, and scores 0."),
    NOT_RUN: ("rule-not-run", "The dataset's grader refuses to run a rule of this task, which scores 0."),
    LEFT_OUT: ("item-left-out", "An item needs an agent or a judge of images, and is left out."),
}


def is_left_out(item: RubricItem) -> bool:
    return item.method == "agent" or (item.method == "llm" and item.judge == "vision")


def unscored(item: RubricItem, options: RubricOptions) -> Item:
    by_tier = options.tier_weights.get(item.tier.strip().lower(), options.other_weight)
    weight = by_tier if item.weight is None else item.weight
    return Item(
        item.id,
        None,
        0 if item.gate or is_left_out(item) else weight,
        "",
        hash=item.hash,
        method=item.method,
        tier="gate" if item.gate else item.tier,
        question=item.question or item.description,
        anchor=item.pass_anchor,
        mark=LEFT_OUT if is_left_out(item) else "" if item.method in ("llm", "rule") else UNKNOWN_METHOD,
    )


def gate_failed(items: Sequence[Item]) -> bool:
    return any(item.tier == "gate" and item.score is not None and item.score < PASS for item in items)


def outcome_of(items: Sequence[Item]) -> Outcome:
    counted = [item for item in items if item.mark != LEFT_OUT]
    scores = [item.score for item in counted if item.score is not None]
    passed, failed = sum(score >= PASS for score in scores), sum(score <= 0 for score in scores)
    counts = ItemCounts(passed, len(scores) - passed - failed, failed, len(counted) - len(scores))
    fault = Outcome("fault", "", counts=counts, items=items, warnings=list(_suspicions(items)))
    if not counted:
        return replace(fault, summary="The rubric has no item that can be graded.")
    if gate_failed(counted):
        return replace(fault, status="graded", reward=0.0, summary="A check that must hold did not.")
    if causes := list(_faults(counted)):
        return replace(fault, summary=" ".join(causes))
    least, most = _reward(counted, 0), _reward(counted, 1)
    if counts.undecided:
        summary = f"No judge is configured. Still to be decided: {counts.undecided} of {_items(counted)}."
        return replace(fault, status="pending", summary=summary, bounds=(max(least, 0), min(most, 1)))
    if not 0 <= least <= 1:
        return replace(fault, summary="The rubric's scores add up to a reward outside 0 to 1.")
    return replace(fault, status="graded", reward=least, summary=f"{passed} of {_items(counted)} passed.")


def _reward(items: Sequence[Item], undecided: float) -> float:
    items = [replace(item, score=undecided) if item.score is None else item for item in items]
    total = math.fsum(item.weight for item in items)
    if not total or gate_failed(items):
        return 0.0
    return round(math.fsum(item.weight * (item.score or 0) for item in items) / total, 4)


def _items(items: Sequence[Item]) -> str:
    return "1 item" if len(items) == 1 else f"{len(items)} items"


def _faults(items: Sequence[Item]) -> Iterator[str]:
    yield from (cause for mark, cause in FAULTS.items() if any(item.mark == mark for item in items))
    if silent := [item for item in items if item.mark == NO_VERDICT]:
        problems = "; ".join(dict.fromkeys(item.exchanges[-1].problem for item in silent))
        yield f"The judge gave no verdict on {len(silent)} of {_items(items)}: {problems}."


def _suspicions(items: Sequence[Item]) -> Iterator[Suspicion]:
    yield from (Suspicion(*words) for mark, words in WARNINGS.items() if any(i.mark == mark for i in items))
    if any(item.score is not None and not 0 <= item.score <= 1 for item in items):
        yield Suspicion("score-out-of-range", "A rule gave a score outside 0 to 1, which counts as it is.")
    if items and not any(item.weight for item in items):
        yield Suspicion("no-weight", "No item has any weight, so the reward can only be 0.")
