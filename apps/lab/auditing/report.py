"""One task's audit, for a program or a terminal."""

from typing import Any

from django.db.models import Prefetch, QuerySet
from django.urls import reverse

from apps.grading.models import Grade, Submission
from apps.lab.models import Finding, ProbeRun, TaskAudit
from apps.tasks.models import Task


def in_full(results: QuerySet[TaskAudit]) -> QuerySet[TaskAudit]:
    # The grades are joined. Prefetched, each is a term of one condition, and SQLite takes 1,000 of those.
    return results.select_related("task").prefetch_related(
        Prefetch("runs", ProbeRun.objects.select_related("grade")),
        Prefetch("findings", Finding.objects.select_related("grade")),
    )


def submissions_shown(task: Task, result: TaskAudit | None) -> QuerySet[Submission]:
    """Those whose rewards the audit's page gives. To be a reference is to have full marks."""
    shown = {each for each in task.references.values_list("submission", flat=True) if each}
    if result:
        grades = [run.grade_id for run in result.runs.all()]
        grades += [id for each in result.findings.all() for id in (each.grade_id, each.other_grade_id)]
        shown.update(Grade.objects.filter(pk__in=filter(None, grades)).values_list("submission", flat=True))
    return Submission.objects.filter(pk__in=shown)


def as_json(result: TaskAudit) -> dict[str, Any]:
    runs = list(result.runs.all())
    return {
        "id": result.task_id,
        "family": result.task.family,
        "audit": result.audit_id,
        "findings": [_finding(finding) for finding in result.findings.all()],
        "not_run": [
            {"probe": run.probe, "reason": run.note, "fault": run.state == ProbeRun.State.FAULT}
            for run in runs
            if run.state in ProbeRun.UNDECIDED
        ],
        "doubts": [run.note for run in runs if run.state == ProbeRun.State.DOUBTFUL],
        "proven": result.proven,
        "probes": [
            {"probe": run.probe, "state": run.state, "seconds": round(run.seconds, 1), **_grade(run.grade)}
            for run in runs
        ],
    }


def as_text(report: dict[str, Any]) -> str:
    codes = ", ".join(dict.fromkeys(finding["code"] for finding in report["findings"]))
    verdict = codes or ("no finding in what was run" if report["not_run"] else "no finding")
    lines = [f"{report['id']}: {verdict}; {'proven' if report['proven'] else 'unproven'}"]
    for finding in report["findings"]:
        lines.append(f"  {finding['code']} ({finding['probe']}): {finding['message']}")
        lines += [f"    {line}" for line in finding["evidence"]["details"][-5:]]
    lines += [f"  doubtful: {doubt}" for doubt in report["doubts"]]
    lines += [f"  not run ({each['probe']}): {each['reason']}" for each in report["not_run"]]
    # A file's name or a traceback must not steer the terminal.
    return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)


def _finding(finding: Finding) -> dict[str, Any]:
    grade = finding.grade
    url = (
        reverse("lab:grade", args=[grade.pk])
        if grade
        else reverse("lab:task_audit", args=[finding.result.task_id])
    )
    evidence = {
        "details": finding.evidence,
        "url": url,
        "other_grade": finding.other_grade_id,
        **_grade(grade),
    }
    return {"code": finding.code, "probe": finding.probe, "message": finding.message, "evidence": evidence}


def _grade(grade: Grade | None) -> dict[str, Any]:
    if grade is None:
        return {}
    rewards = {name: getattr(grade, name) for name in ("reward", "reward_min", "reward_max")}
    return {"submission": str(grade.submission_id), "grade": grade.pk, **rewards}
