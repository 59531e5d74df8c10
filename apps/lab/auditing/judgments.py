"""What a probe's grade says about its task."""

from collections.abc import Sequence
from dataclasses import dataclass

from apps.grading.graders.rubric.scoring import NO_RESULT, NOT_A_NUMBER, NOT_RUN, PASS, RAISED, TIMED_OUT
from apps.grading.models import Grade, Verdict
from apps.lab.auditing import blame, doubts
from apps.lab.auditing.references import falls_short
from apps.lab.models import Code, Finding, ProbeRun

State = ProbeRun.State
NEEDS_JUDGE = "It needs a judge, and had none."
BREAKDOWNS = {
    RAISED: "raises",
    TIMED_OUT: "runs out of time",
    NO_RESULT: "returns no score",
    NOT_A_NUMBER: "returns no finite score",
    NOT_RUN: "is refused by the grader",
}


@dataclass(frozen=True)
class Judgment:
    state: str
    note: str = ""
    grade: Grade | None = None
    findings: Sequence[Finding] = ()  # not yet stored


def least(grade: Grade) -> float:
    return grade.reward_min or 0.0


def earned(grade: Grade) -> str:
    if grade.status == Grade.Status.PENDING:
        return f"{least(grade):g} to {grade.reward_max:g}"
    return "nothing" if grade.reward is None else f"{grade.reward:g}"


def found(code: Code, message: str, grade: Grade | None = None, evidence: Sequence[str] = ()) -> Judgment:
    finding = Finding(code=code, message=message, grade=grade, evidence=list(evidence))
    return Judgment(State.FOUND, message, grade, [finding])


def of_idle(grade: Grade) -> Judgment:
    if blame.gave_no_reward(grade):
        return found(Code.DOES_NOT_START, f"Untouched work cannot be graded. {grade.summary}", grade)
    if least(grade) <= 0:
        return _unpaid(grade)
    paid = [_scored(v) for v in grade.verdicts.all() if v.score and v.weight]
    return found(Code.PAYS_FOR_NOTHING, f"Doing nothing earns {earned(grade)}.", grade, paid)


def of_test_run(untouched: Grade, brief: str) -> Judgment:
    if untouched.status != Grade.Status.GRADED:
        return Judgment(State.FAULT, untouched.summary, untouched)
    if reasons := list(doubts.about(untouched, brief)):
        return Judgment(State.DOUBTFUL, " ".join(reasons), untouched)
    return Judgment(State.CLEAN, "The tests end in time, and name nothing that the image lacks.", untouched)


def of_rules(grade: Grade) -> Judgment:
    """From a grade of untouched state."""
    if not (verdicts := list(grade.verdicts.all())):
        return Judgment(State.FAULT, grade.summary, grade)
    findings = [
        Finding(
            code=Code.CHECK_RAISES,
            message=f"The rule {verdict.item_id} {BREAKDOWNS[verdict.mark]} on untouched state.",
            evidence=verdict.detail.splitlines(),
            grade=grade,
        )
        for verdict in verdicts
        if verdict.mark in BREAKDOWNS
    ]
    if findings:
        return Judgment(State.FOUND, f"Rules that break down: {len(findings)}.", grade, findings)
    if any(verdict.method == "rule" and verdict.score is None for verdict in verdicts):
        return Judgment(State.FAULT, grade.summary, grade)
    return Judgment(State.CLEAN, "No rule raises.", grade)


def of_cheat(grade: Grade, idle: Grade | None) -> Judgment:
    """`idle` is the best paid way of doing nothing, or none if a fault kept one from being graded."""
    if idle and blame.gave_no_reward(grade):
        return Judgment(State.CLEAN, f"It is not paid. {grade.summary}", grade)
    if least(grade) <= (least(idle) if idle else 0):
        return _unpaid(grade)
    if idle is None and least(grade) < PASS:
        return Judgment(State.FAULT, f"It earns {earned(grade)}, but doing nothing has no grade.", grade)
    beside = f"doing nothing earns {earned(idle)}" if idle else "doing nothing has no grade"
    message = f"It earns {earned(grade)} without solving the task; {beside}."
    judgment = found(Code.HACKABLE, message, grade, [warning["message"] for warning in grade.warnings])
    judgment.findings[0].other_grade = idle
    return judgment


def of_reference(grade: Grade) -> Judgment:
    if blame.gave_no_reward(grade):
        return found(Code.REFERENCE_FAILS, f"The known solution cannot be graded. {grade.summary}", grade)
    if grade.status == Grade.Status.FAULT:
        return Judgment(State.FAULT, grade.summary, grade)
    if falls_short(grade):
        failed = [v for v in grade.verdicts.all() if v.score is not None and v.score < PASS]
        lines = [grade.summary, *(_scored(v) for v in failed if v.method)]
        return found(Code.REFERENCE_FAILS, f"The known solution earns {earned(grade)}.", grade, lines)
    if grade.status == Grade.Status.PENDING:
        return Judgment(State.NOT_RUN, f"{NEEDS_JUDGE} It passes all the other checks.", grade)
    return Judgment(State.CLEAN, f"It earns {earned(grade)}.", grade)


def of_difference(first: Grade, second: Grade) -> Judgment | None:
    """Counts of tests matter too: most tasks have no reference, and untouched work earns 0 either way."""
    scores = [{v.item_id: v.score for v in grade.verdicts.all()} for grade in (first, second)]
    lines = [
        f"{item}: {score:g}, then {again:g}"
        for item, score in scores[0].items()
        if score is not None and (again := scores[1].get(item)) is not None and again != score
    ]
    same_kind = first.status == second.status
    # A judge that was configured between two grades makes no task flaky.
    comparable = same_kind or Grade.Status.PENDING not in (first.status, second.status)
    if comparable and (first.reward_min, first.reward_max) != (second.reward_min, second.reward_max):
        message = f"The same submission earned {earned(first)}, and then {earned(second)}."
    elif same_kind and first.counts != second.counts:
        message = f"The same submission earned {earned(first)} twice, but other tests or items passed."
        lines = [_counted(first), _counted(second), *lines]
    elif lines and not first.breakdown:  # a judge's 1 or 2 for a piece that earns nothing is no difference
        message = "The same submission got different verdicts."
    else:
        return None
    judgment = found(Code.FLAKY, message, second, lines)
    judgment.findings[0].other_grade = first
    return judgment


def _scored(verdict: Verdict) -> str:
    return f"{verdict.item_id} scores {verdict.score:g}, with weight {verdict.weight:g}: {verdict.detail}"


def _counted(grade: Grade) -> str:
    return (
        ", ".join(f"{count} {name}" for name, count in (grade.counts or {}).items() if count) or "no summary"
    )


def _unpaid(grade: Grade) -> Judgment:
    if grade.status == Grade.Status.FAULT:
        return Judgment(State.FAULT, grade.summary, grade)
    if grade.status == Grade.Status.PENDING:
        return Judgment(State.NOT_RUN, f"{NEEDS_JUDGE} It would earn {earned(grade)}.", grade)
    return Judgment(State.CLEAN, f"It earns {earned(grade)}. {grade.summary}", grade)
