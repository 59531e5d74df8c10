"""An analysis as JSON, for the workbench and for a grade's breakdown."""

from functools import cache
from typing import Any

from apps.grading.graders.abc.analysis import Analysis, Check
from apps.grading.graders.abc.bar_lengths import BarLengths
from apps.grading.graders.abc.score import Score


def as_json(analysis: Analysis) -> dict[str, Any]:
    score = analysis.score
    return {
        "gate": analysis.gate,
        "substance": analysis.substance,
        "content": analysis.content,
        "checks": [_check(check, score) for check in analysis.checks],
        "problems": [
            {"message": problem.message, **_place(score, problem.at), "fatal": problem.fatal}
            for problem in score.problems
        ],
        "grid": [
            {"id": lengths.voice.id, "name": lengths.voice.name, "bars": _bars(lengths, score)}
            for lengths in analysis.bar_lengths
        ],
    }


def _check(check: Check, score: Score) -> dict[str, Any]:
    return {
        "id": check.id,
        "group": check.group,
        "label": check.label,
        "score": check.result.score,
        "weight": check.weight,
        "detail": check.result.detail,
        "findings": [
            {"message": each.message, "voice": each.voice, "bar": each.bar, **_place(score, each.at)}
            for each in check.result.findings
        ],
    }


def _place(score: Score, at: int | None) -> dict[str, int | None]:
    line, column = (None, None) if at is None else score.place(at)
    return {"line": line, "column": column}


def _bars(lengths: BarLengths, score: Score) -> list[dict[str, Any]]:
    spell = cache(lengths.spell)
    cells = []
    for number, (bar, due) in enumerate(zip(lengths.voice.bars, lengths.due, strict=True), 1):
        if due and bar.length == due:
            fit = "full"
        elif number in (1, len(lengths.due)):
            fit = "edge"
        else:
            fit = "short" if bar.length < due else "long"
        end_line, end_column = score.place(bar.end)
        cells.append(
            {
                **_place(score, bar.at),
                "end_line": end_line,
                "end_column": end_column,
                "fit": fit,
                "length": spell(bar.length, due),
                "full": spell(due, due) if due else "no meter",
            }
        )
    return cells
