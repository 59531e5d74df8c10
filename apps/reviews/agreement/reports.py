"""Whole reports: the random sample at the top, and hand-picked items apart from it."""

from collections.abc import Sequence

from django.db.models import QuerySet

from apps.grading.models import Origin
from apps.jobs.errors import Failure
from apps.reviews.agreement import figures, rewards, rows, wording
from apps.reviews.agreement.cases import EXAMPLES, PICKED, RANDOM, Case, gather
from apps.reviews.agreement.figures import FEW, Figures
from apps.reviews.agreement.votes_file import read_votes
from apps.reviews.models import Item
from apps.reviews.retiring import is_retired

MANY_TIES = 0.1  # of the items


def sample_named(text: str | None) -> str:
    return text if text in (PICKED, EXAMPLES) else RANDOM


def sample_items(name: str) -> QuerySet[Item]:
    """An item that any random queue drew is random, even if somebody also picked it."""
    if name == EXAMPLES:
        return Item.objects.filter(submission__origin=Origin.DEMO)
    real = Item.objects.exclude(submission__origin=Origin.DEMO)
    return real.filter(~rows.is_random() if name == PICKED else rows.is_random())


def stored_cases(name: str) -> list[Case]:
    found = rows.vote_rows(sample_items(name))
    if name == EXAMPLES:  # among themselves, they count
        found = (row | {"origin": ""} for row in found)
    return gather(found)


def of_stored_sample(name: str) -> Figures:
    cases = stored_cases(name)
    waiting = sample_items(name).filter(~is_retired()).count() - sum(not case.stale for case in cases)
    return figures.of_sample(cases, rewards.effects_of(cases)) | {"unreviewed": waiting}


def of_stored() -> Figures:
    return _report(of_stored_sample(RANDOM), of_stored_sample(PICKED))


def of_examples() -> Figures:
    if not sample_items(EXAMPLES).exists():
        raise Failure("There are no examples. `mimo-console setup --demo` adds them.")
    return {"warnings": [wording.OF_EXAMPLES], EXAMPLES: of_stored_sample(EXAMPLES)}


def of_file(content: bytes, name: str = "") -> Figures:
    cases = gather(read_votes(content, name))
    if not cases:
        raise Failure("The file has no votes. Add a line for each vote.")
    random, picked = ([case for case in cases if case.picked == side] for side in (False, True))
    return _report(figures.of_sample(random), figures.of_sample(picked), _file_warnings(cases))


def is_empty(sample: Figures) -> bool:
    return not sample["items"] and not sample["music"]["items"]


def _report(random: Figures, picked: Figures, warnings: Sequence[str] = ()) -> Figures:
    notes = [*warnings, *cautions(random), *cautions(random["music"])]
    if is_empty(random):
        others = "" if is_empty(picked) else " Hand-picked items are reported apart, as hand_picked."
        notes.append(f"The random sample is empty: none of its items has a vote.{others}")
    return {"warnings": notes} | random | {"hand_picked": picked}


def cautions(kind: Figures) -> list[str]:
    """About the figures for verdicts, or those for music, that rest on little."""
    if "bias" in kind:
        bases = {"the error on music": kind["compared"], "alpha on music": kind["alpha_items"]}
    else:
        bases = {
            "the false-pass rate": kind["false_pass_counts"]["items"],
            "the false-fail rate": kind["false_fail_counts"]["items"],
            "kappa": kind["compared"],
            "alpha": kind["alpha_items"],
        }
    few = ", ".join(f"{name} ({count})" for name, count in bases.items() if 0 < count < FEW)
    notes = [f"Fewer than {FEW} items stand behind {few}. A few more votes could change much."] if few else []
    if (ties := kind["items_left_out"]["tie"]) > MANY_TIES * kind["items"]:
        notes.append(
            f"People tied on {ties:,} of {kind['items']:,} items, which the rates and kappa leave out. "
            "Those tend to be the hard ones, so the judge may look better than it is. Add a reviewer."
        )
    return notes


def _file_warnings(cases: Sequence[Case]) -> list[str]:
    warnings = []
    if all(case.judge is None for case in cases):
        warnings.append("No rater called judge gave a verdict, so nothing is set against the judge.")
    reasons = [reason for case in cases for reason in case.left_out]
    if count := reasons.count("no_verdict"):
        warnings.append(f"Votes that are neither pass nor fail count as missing: {count}.")
    if count := reasons.count("repeated"):
        warnings.append(f"Only a person's first vote on an item counts. Later ones left out: {count}.")
    return warnings
