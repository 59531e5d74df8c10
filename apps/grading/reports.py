from typing import Any

from apps.grading.models import Grade
from apps.tasks.models import Task


def as_json(grade: Grade) -> dict[str, Any]:
    """For the operator of the command line: a rubric's items are hidden from solvers."""
    return {
        "id": grade.submission.task_id,
        "submission": str(grade.submission_id),
        "status": grade.status,
        "reward": grade.reward,
        "reward_min": grade.reward_min,
        "reward_max": grade.reward_max,
        "summary": grade.summary,
        "exit_code": grade.exit_code,
        "counts": grade.counts,
        "in_the_way": grade.in_the_way,
        "warnings": grade.warnings,
        "items": [
            {
                "id": item.item_id,
                "score": item.score,
                "weight": item.weight,
                "detail": item.detail,
                "method": item.method,
                "mark": item.mark,
            }
            for item in grade.verdicts.all()
        ],
    }


def without_grade(task: Task, status: str, summary: str) -> dict[str, Any]:
    """The same keys, for an attempt that never reached a grader."""
    unknown = dict.fromkeys(["submission", "reward", "reward_min", "reward_max", "exit_code", "counts"])
    return {
        "id": task.pk,
        "status": status,
        "summary": summary,
        **unknown,
        "in_the_way": [],
        "warnings": [],
        "items": [],
    }


def as_text(report: dict[str, Any]) -> str:
    result = report["status"] if report["reward"] is None else f"reward {report['reward']:g}"
    lines = [f"{report['id']}: {result}", report["summary"]]
    if report["reward"] is None and report["reward_min"] is not None:
        lines.append(f"The reward will be between {report['reward_min']:g} and {report['reward_max']:g}.")
    if report["exit_code"] is not None:
        lines.append(f"Exit code: {report['exit_code']}")
    if report["counts"]:
        counts = ", ".join(f"{count} {name}" for name, count in report["counts"].items())
        lines.append(f"{'Items' if 'undecided' in report['counts'] else 'Tests'}: {counts}")
    lines += [f"In the way: {path}" for path in report["in_the_way"]]
    lines += [f"Warning: {warning['message']}" for warning in report["warnings"]]
    return "\n".join(lines)
