import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from apps.tasks.music.reading import constraints_of
from apps.tasks.specs import MusicSpec

from ..outcome import NO_JUDGE, NO_VERDICT, Item, Outcome, Trial
from . import free_text, judging, prompt, report
from .analysis import analyse
from .options import MusicOptions
from .reward import JUDGE_SHARE, penalty_of, reward_of

MUSICALITY = Item(
    "judge",
    None,
    JUDGE_SHARE,
    "No judge is configured.",
    hash=hashlib.sha256(f"{prompt.QUESTION}\n{prompt.ANCHOR}".encode()).hexdigest(),
    method="llm",
    question=prompt.QUESTION,
    anchor=prompt.ANCHOR,
    mark=NO_JUDGE,
)


def grade(spec: MusicSpec, trial: Trial) -> Outcome:
    options = MusicOptions.model_validate(trial.options)
    trial.say("Reading the piece")
    analysis = analyse(trial.answer, constraints_of(spec, trial.changes), options)
    items = [
        Item(check.id, check.result.score, check.weight, check.result.detail, method=check.group)
        for check in analysis.checks
        if check.result.score is not None
    ]
    if analysis.gate and analysis.substance:  # otherwise no score of the judge's could change the reward
        items.append(_judged(spec.brief, free_text.stripped(analysis.score), options, trial))
    return outcome_of(items, report.as_json(analysis))


def outcome_of(items: Sequence[Item], checked: Mapping[str, Any]) -> Outcome:
    """`checked` is the report of the deterministic checks."""
    factors = (checked["gate"], checked["substance"], checked["content"])
    outcome = Outcome("graded", "", items=items, breakdown={**checked, "judge": None, "penalty": None})
    musicality = next((item for item in items if item.id == MUSICALITY.id), None)
    if musicality is None:
        group = "substance" if checked["gate"] else "gate"
        causes = " ".join(item.detail for item in items if item.method == group and not item.score)
        lead = "The piece has too little substance." if checked["gate"] else "The piece failed the gate."
        return replace(outcome, reward=0.0, summary=f"{lead} {causes}")
    if musicality.score is not None:
        score = round(10 * musicality.score, 6)
        return replace(
            outcome,
            reward=reward_of(*factors, score),
            summary=f"The piece passed the gate, and scored {score:g} out of 10 as music.",
            breakdown={**checked, "judge": score, "penalty": penalty_of(score)},
        )
    if musicality.mark == NO_VERDICT:
        return replace(outcome, status="fault", summary=musicality.detail)
    summary = "The piece passed the gate. No judge is configured, so its score as music is still to come."
    bounds = (reward_of(*factors, 0), reward_of(*factors, 10))
    return replace(outcome, status="pending", summary=summary, bounds=bounds)


def _judged(brief: str, tune: str, options: MusicOptions, trial: Trial) -> Item:
    """The judge's reasons stay in the exchanges, which solvers do not see."""
    if given := next((item for item in trial.earlier if item.id == MUSICALITY.id), None):
        return given
    if trial.judge is None:
        return MUSICALITY
    question = judging.question_for(brief, tune, options)
    [ruling] = trial.judge.ask([question], lambda settled: trial.say("Asking the judge"))
    item = replace(MUSICALITY, exchanges=ruling.exchanges)
    if ruling.verdict is None:
        detail = f"The judge gave no score: {ruling.exchanges[-1].problem}."
        return replace(item, detail=detail, mark=NO_VERDICT)
    return replace(item, score=ruling.verdict / 10, detail=f"{ruling.verdict:g} out of 10.", mark="")
