"""Names and numbers as the page and the command write them."""

from apps.reviews.agreement.cases import BLIND, EXAMPLES, PICKED, RANDOM, SETTLED, Case
from apps.reviews.models import Settlement
from apps.tasks.browsing import LANGUAGES

NONE = "–"
SAMPLES = {RANDOM: "Random sample", PICKED: "Hand-picked", EXAMPLES: "Examples"}
OF_EXAMPLES = (
    "These figures are from the examples' written verdicts and votes, and from practice votes on them. "
    "They measure no judge."
)
VIEWS = {BLIND: "Blind votes", SETTLED: "After settling"}
GROUPINGS = {"tier": "by_tier", "language": "by_language", "version": "by_judge_version"}
MEASURES = {
    "false_pass": "False-pass rate",
    "false_fail": "False-fail rate",
    "kappa": "Cohen's kappa",
    "bias": "Bias",
    "absolute_error": "Absolute error",
    "cut": "Across the cut",
    "alpha": "Krippendorff's alpha",
}
REWARDS = {
    "all": "All reviewed submissions",
    "fully_reviewed": "Every judged item reviewed",
    "raised": "People raise the reward",
    "lowered": "People lower the reward",
    "across_cut": "Across the cut",
    "no_reward": "No reward from the judge",
}


def language(code: str) -> str:
    return LANGUAGES.get(code, code)


def cause(value: str) -> str:
    return dict(Settlement.Cause.choices).get(value, value).capitalize()


def number(value: float | None, form: str = "z.2f") -> str:
    return NONE if value is None else format(value, form)


def verdict(case: Case, value: float | None) -> str:
    if value is None:
        return NONE
    return f"{round(value, 2):g}" if case.scored else "pass" if value else "fail"


def measure(figures: dict, name: str) -> tuple[str, str]:
    """A figure, and what it rests on."""
    form = ".1%" if f"{name}_rate" in figures else "+z.2f" if name == "bias" else "z.2f"
    if counts := figures.get(f"{name}_counts"):
        value, basis = figures[f"{name}_rate"], f"{counts['errors']:,} of {counts['items']:,}"
    else:
        value, basis = figures[name], f"n = {size(figures, name):,}"
    if interval := figures.get(f"{name}_interval"):
        basis += f" · {interval[0]:{form}} to {interval[1]:{form}}"
    return number(value, form), basis


def size(figures: dict, name: str) -> int:
    if counts := figures.get(f"{name}_counts"):
        return counts["items"]
    return figures["alpha_items" if name == "alpha" else "compared"]


def measures_of(figures: dict) -> list[str]:
    return [name for name in MEASURES if name in figures or f"{name}_rate" in figures]
