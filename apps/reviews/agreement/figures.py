"""The judge against people, for any set of cases. The page and the command show these same figures."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from apps.grading.graders.abc.reward import MUSIC, NOT_MUSIC
from apps.reviews.agreement import measures, rewards
from apps.reviews.agreement.cases import BLIND, ITEM_GAPS, SETTLED, VOTE_GAPS, Case
from apps.reviews.models import Settlement

Figures = dict[str, Any]
Pair = tuple[Case, float, float]  # with the people's verdict and the judge's
FEW = 30  # a figure that rests on fewer items carries a warning
SIDES = {"pass": "Pass", "fail": "Fail"}
BANDS = {"low": f"{NOT_MUSIC} or less", "between": "In between", "high": f"{MUSIC} or more"}


def side_of(case: Case, verdict: float) -> str:
    """The row or column of the confusion matrix."""
    if case.scored:
        return "low" if verdict <= NOT_MUSIC else "high" if verdict >= MUSIC else "between"
    return "pass" if verdict else "fail"


def pairs_of(cases: Sequence[Case], view: str, version: str | None = None) -> list[Pair]:
    return [
        (case, people, judge)
        for case in cases
        if case.real
        and (judge := case.verdict(version)) is not None
        and (people := case.people(view)) is not None
    ]


def across_cut(pair: Pair) -> bool:
    case, people, judge = pair
    return side_of(case, people) != side_of(case, judge)


def of_sample(cases: Sequence[Case], effects: dict[str, rewards.Effects] | None = None) -> Figures:
    """The blind view, with the settled one inside it. A file of votes has no rewards, and so no `effects`."""
    views = {}
    for view in (BLIND, SETTLED):
        rubric, music = (
            _of_kind(
                [case for case in cases if case.scored == scored], view, measure, effects and effects[view]
            )
            for scored, measure in ((False, _verdicts), (True, _scores))
        )
        views[view] = rubric | {"music": music}
    return views[BLIND] | {SETTLED: views[SETTLED]}


def _of_kind(cases: list[Case], view: str, measure: Callable[[list[Pair]], Figures], effects: Any) -> Figures:
    def of(group: list[Case], pairs: list[Pair]) -> Figures:
        shared = [given for case in group if len(given := case.given) > 1]
        counts = {"items": len(group), "compared": len(pairs)}
        return counts | {"alpha": measures.alpha(shared), "alpha_items": len(shared)} | measure(pairs)

    real, pairs = [case for case in cases if case.real], pairs_of(cases, view)
    figures = of(real, pairs)
    for name in ("tier", "language"):
        groups: dict[str, tuple[list[Case], list[Pair]]] = defaultdict(lambda: ([], []))
        for case in real:
            groups[getattr(case, name)][0].append(case)
        for pair in pairs:
            groups[getattr(pair[0], name)][1].append(pair)
        figures[f"by_{name}"] = {key: of(*groups[key]) for key in sorted(groups)} if any(groups) else {}
    figures["by_judge_version"] = {
        version: of([case for case in real if version in case.versions], pairs_of(real, view, version))
        for version in sorted({version for case in real for version in case.versions})
    }
    votes = Counter(reason for case in cases for reason in case.left_out)
    items = Counter(case.gap(view) for case in cases)
    causes = Counter(case.cause for case in cases if case.cause is not None)
    return figures | {
        "votes": sum(len(case.given) for case in real),
        "votes_left_out": {reason: votes[reason] for reason in VOTE_GAPS},
        "items_left_out": {reason: items[reason] for reason in ITEM_GAPS},
        "causes": dict.fromkeys(Settlement.Cause.values, 0) | causes,
        "reward": None if effects is None else _reward(pairs, effects),
    }


def _confusion(pairs: list[Pair], sides: dict[str, str]) -> dict[str, dict[str, int]]:
    counts = Counter((side_of(case, people), side_of(case, judge)) for case, people, judge in pairs)
    return {f"people_{row}": {f"judge_{column}": counts[row, column] for column in sides} for row in sides}


def _verdicts(pairs: list[Pair]) -> Figures:
    confusion = _confusion(pairs, SIDES)
    kappa = measures.kappa([list(row.values()) for row in confusion.values()])
    rates = _rate("false_pass", pairs, 0) | _rate("false_fail", pairs, 1)
    return {"kappa": kappa, **rates, "confusion": confusion}


def _rate(name: str, pairs: list[Pair], truth: int) -> Figures:
    clusters = defaultdict(list)
    for case, people, judge in pairs:
        if people == truth:
            clusters[case.submission or (case.item,)].append(judge != truth)
    counts = [(sum(wrong), len(wrong)) for wrong in clusters.values()]
    errors, total = sum(errors for errors, _ in counts), sum(items for _, items in counts)
    return {
        f"{name}_rate": errors / total if total else None,
        f"{name}_interval": measures.rate_interval(counts),
        f"{name}_counts": {"errors": errors, "items": total, "submissions": len(counts)},
    }


def _scores(pairs: list[Pair]) -> Figures:
    errors = [round(judge - people, 6) for _, people, judge in pairs]
    crossings = [(int(across_cut(pair)), 1) for pair in pairs]
    crossed = sum(each for each, _ in crossings)
    return {
        "bias": measures.mean(errors),
        "bias_interval": measures.mean_interval(errors),
        "absolute_error": measures.mean([abs(error) for error in errors]),
        "cut_rate": crossed / len(pairs) if pairs else None,
        "cut_interval": measures.rate_interval(crossings),
        "cut_counts": {"errors": crossed, "items": len(pairs), "submissions": len(pairs)},
        "confusion": _confusion(pairs, BANDS),
    }


def reward_groups(pairs: list[Pair], effects: rewards.Effects) -> dict[str, set[str]]:
    """The submissions in each row of the table of rewards."""
    compared = {case.submission for case, _, _ in pairs}
    rewarded = compared & effects.keys()
    groups = {name: {each for each in rewarded if has(effects[each])} for name, has in rewards.GROUPS.items()}
    if scores := [pair for pair in pairs if pair[0].scored]:
        del groups["fully_reviewed"]  # a piece has one judged item
        groups["across_cut"] = {pair[0].submission for pair in scores if across_cut(pair)} & rewarded
    return groups | {"no_reward": compared - rewarded}


def _reward(pairs: list[Pair], effects: rewards.Effects) -> Figures:
    groups = reward_groups(pairs, effects)
    left_out = len(groups.pop("no_reward"))
    rows = {name: rewards.summary([effects[each] for each in group]) for name, group in groups.items()}
    return rows | {"no_reward": left_out}
