"""The rows of one task's audit: its terms, each probe's result, and whether it is now the latest."""

from django.db import transaction
from django.utils import timezone

from apps.decoding import as_text
from apps.grading import versions
from apps.lab.auditing.judgments import Judgment, State
from apps.lab.models import ProbeRun, TaskAudit
from apps.tasks import amendments
from apps.tasks.models import Task


@transaction.atomic
def begin(result: TaskAudit) -> TaskAudit:
    """A task that is resumed keeps the terms that its first probes were graded by."""
    result.refresh_from_db(fields=["revision", "grader_version", "amendment", "started_at"])
    if result.started_at is None:
        result.revision = result.task.revision
        result.grader_version = versions.current(result.task.family)
        result.amendment = amendments.in_force(result.revision)
        result.started_at = timezone.now()
        result.save()
    return result


@transaction.atomic
def store(result: TaskAudit, name: str, judgment: Judgment, seconds: float) -> ProbeRun:
    TaskAudit.objects.select_for_update().get(pk=result.pk)
    result.runs.filter(probe=name, state=State.FAULT).delete()
    fields = {"state": judgment.state, "note": judgment.note, "grade": judgment.grade}
    run, is_new = result.runs.get_or_create(probe=name, defaults={**fields, "seconds": seconds})
    for finding in judgment.findings if is_new else ():
        finding.result, finding.probe = result, name
        finding.evidence = [as_text(line) for line in finding.evidence]
        finding.save()
    return run


@transaction.atomic
def finish(result: TaskAudit, proof: str) -> None:
    """`proof` is the probe which, if it is clean, shows that the task can be solved."""
    Task.objects.select_for_update().get(pk=result.task_id)
    states = dict(result.runs.values_list("probe", "state"))
    latest = TaskAudit.objects.filter(task=result.task_id, is_latest=True).exclude(pk=result.pk)
    leads = all(_supersedes(result, states, other) for other in latest)
    if leads:
        latest.update(is_latest=False)
    TaskAudit.objects.filter(pk=result.pk).update(
        proven=states[proof] == State.CLEAN,
        not_run=sum(state in ProbeRun.UNDECIDED for state in states.values()),
        faults=sum(state == State.FAULT for state in states.values()),
        is_latest=leads,
        finished_at=timezone.now(),
    )


def _supersedes(result: TaskAudit, states: dict[str, str], other: TaskAudit) -> bool:
    """A probe that was not run, for want of an engine or a judge, does not clear what it found before."""
    if not {State.CLEAN, State.FOUND} & set(states.values()):
        return False
    if other.started_at and result.started_at and other.started_at > result.started_at:
        return False
    terms = ("revision_id", "folder_id", "amendment_id", "grader_version_id")
    has_changed = any(getattr(result, name) != getattr(other, name) for name in terms)
    has_news = result.findings.exclude(code__in=other.findings.values("code")).exists()
    skipped = [probe for probe, state in states.items() if state in ProbeRun.UNDECIDED]
    return has_changed or has_news or not other.findings.filter(probe__in=skipped).exists()
