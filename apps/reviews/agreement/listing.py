"""The items behind one figure."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from apps.reviews.agreement import figures, reports, rewards, wording
from apps.reviews.agreement.cases import BLIND, ITEM_GAPS, SETTLED, VOTE_GAPS, Case


@dataclass(frozen=True)
class Listing:
    cases: list[Case]
    view: str
    version: str | None
    terms: list[str]  # what they have in common, in words


def behind(query: Mapping[str, str]) -> Listing:
    """A value that names nothing selects nothing."""
    sample, scored = reports.sample_named(query.get("sample")), query.get("kind") == "music"
    view, version = SETTLED if query.get("view") == SETTLED else BLIND, query.get("version")
    cases = [case for case in reports.stored_cases(sample) if case.scored == scored]
    terms = [wording.SAMPLES[sample], "Music" if scored else "Rubric verdicts", wording.VIEWS[view]]

    asked = query.keys()
    if asked & {"compared", "people", "judge", "cut", "reward"}:
        pairs = figures.pairs_of(cases, view, version)
        if "reward" in query:
            groups = figures.reward_groups(pairs, rewards.effects_of(cases)[view])
            pairs = [pair for pair in pairs if pair[0].submission in groups.get(query["reward"], ())]
            terms.append(wording.REWARDS.get(query["reward"], query["reward"]))
        if "cut" in query:
            pairs = list(filter(figures.across_cut, pairs))
            terms.append(wording.REWARDS["across_cut"])
        for who in ("people", "judge"):
            if (side := query.get(who)) is not None:
                pairs = [p for p in pairs if figures.side_of(p[0], p[1] if who == "people" else p[2]) == side]
                terms.append(f"{who.title()}: {(figures.SIDES | figures.BANDS).get(side, side).lower()}")
        cases = [case for case, _, _ in pairs]
    elif not asked & {"item_gap", "vote_gap"}:
        cases = [case for case in cases if case.real]

    filters: dict[str, tuple[Callable[[Case, str], bool], Callable[[str], str]]] = {
        "tier": (lambda case, value: case.tier == value, lambda value: f"Tier: {value or 'none'}"),
        "language": (lambda case, value: case.language == value, wording.language),
        "version": (lambda case, value: value in case.versions, lambda value: f"Judge: {value}"),
        "shared": (lambda case, _: len(case.given) > 1, lambda _: "Two or more blind verdicts"),
        "cause": (lambda case, value: case.cause == value, lambda value: f"Cause: {wording.cause(value)}"),
        "item_gap": (lambda case, value: case.gap(view) == value, lambda v: f"Items {ITEM_GAPS.get(v, v)}"),
        "vote_gap": (lambda case, value: value in case.left_out, lambda v: f"Votes {VOTE_GAPS.get(v, v)}"),
    }
    for name, (holds, words) in filters.items():
        if name in query:
            cases = [case for case in cases if holds(case, query[name])]
            terms.append(words(query[name]))
    return Listing(cases, view, version, terms)
