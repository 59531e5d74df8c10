from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from apps.tasks.rubrics import RubricItem
from apps.tasks.specs import GeneralSpec

from ..outcome import NO_JUDGE, NO_VERDICT, Item, Materials, Outcome, Suspicion, Trial
from . import scoring
from .evidence import ANSWER, Evidence, files_of, of_answer
from .examination import Examination
from .options import RubricOptions
from .questions import question_for


def grade(spec: GeneralSpec, trial: Trial) -> Outcome:
    if not trial.answer.lstrip("\ufeff").strip():
        return Outcome("rejected", f"There is no answer. Write your final response in {spec.cwd}/{ANSWER}.")
    options = RubricOptions.model_validate(trial.options)
    materials = trial.materials()
    rubric = materials.rubric.items
    items = [scoring.unscored(item, options) for item in rubric]
    rules, questions = (
        {place: item for place, item in enumerate(rubric) if item.method == method and not items[place].mark}
        for method in ("rule", "llm")
    )
    for given in trial.earlier:
        for place in [
            place for place, rule in rules.items() if (rule.id, rule.method) == (given.id, given.method)
        ]:
            items[place] = replace(
                given, weight=items[place].weight, tier=items[place].tier, question=items[place].question
            )
            del rules[place]
    names = {name for item in questions.values() for name in files_of(item)}
    evidence = {ANSWER: of_answer(trial.answer, options.evidence_limit)}
    effects: dict[str, Any] | None = {"files": [], "tables": []}

    if rules or names - {ANSWER} or _changed(materials):
        with trial.helper() as box:
            examination = Examination(trial, box, materials)
            examination.lay_out()
            effects = examination.effects()
            evidence |= examination.evidence(sorted(names - {ANSWER}), options.evidence_limit)
            for number, (place, rule) in enumerate(rules.items(), 1):
                label = f"Running rule {number} of {len(rules)}"
                items[place] = examination.check(items[place], rule.fn, label, options.rule_seconds)

    if not scoring.gate_failed(items):
        judged = _judged(
            [(item, items[place]) for place, item in questions.items()], evidence, options, trial
        )
        for place, item in zip(questions, judged, strict=True):
            items[place] = item

    outcome = scoring.outcome_of(items)
    warnings = list(outcome.warnings)
    if any(evidence[name].cut for name in names):
        message = f"The judge sees only the first {options.evidence_limit:,} characters of a file."
        warnings.append(Suspicion("evidence-cut", f"{message} The rest was cut off."))
    if names - {ANSWER}:
        message = f"The rubric has the judge read other files. OpenReward's judge reads only {ANSWER}."
        warnings.append(Suspicion("other-evidence", message))
    if effects is None:
        warnings.append(
            Suspicion("not-compared", "What changed in the files and tables could not be listed.")
        )
    return replace(outcome, warnings=warnings, effects=effects)


def _changed(materials: Materials) -> bool:
    before, after = materials.before, materials.after
    return any(before.get(name) != after.get(name) for name in {*before, *after} - {f"workspace/{ANSWER}"})


def _judged(
    pairs: Sequence[tuple[RubricItem, Item]],
    evidence: Mapping[str, Evidence],
    options: RubricOptions,
    trial: Trial,
) -> list[Item]:
    known = {(item.id, item.hash): item for item in trial.earlier}
    items = [
        replace(item, score=given.score, detail=given.detail, reused_from=given.reused_from)
        if (given := known.get((item.id, item.hash)))
        else replace(item, mark=NO_JUDGE, detail="No judge is configured.")
        for _, item in pairs
    ]
    undecided = [place for place, item in enumerate(items) if item.score is None]
    if trial.judge is None or not undecided:
        return items
    rulings = trial.judge.ask(
        [question_for(pairs[place][0], evidence, options) for place in undecided],
        lambda settled: trial.say(f"Asking the judge: {settled} of {len(undecided)} answered"),
    )
    for place, ruling in zip(undecided, rulings, strict=True):
        item = replace(items[place], exchanges=ruling.exchanges)
        if decision := ruling.verdict:
            items[place] = replace(item, score=float(decision.passed), detail=decision.reason, mark="")
        else:
            detail = f"The judge gave no verdict: {ruling.exchanges[-1].problem}."
            items[place] = replace(item, detail=detail, mark=NO_VERDICT)
    return items
