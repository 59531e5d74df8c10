"""What the audits so far say of each task, as queries that scale to the whole dataset."""

from django.db.models import (
    BigIntegerField,
    BooleanField,
    Case,
    Exists,
    F,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Value,
    When,
)
from django.db.models.functions import Coalesce

from apps.families import FAMILIES
from apps.grading import versions
from apps.grading.models import Grade
from apps.lab.models import Finding, ProbeRun, TaskAudit
from apps.tasks.models import CurrentFolder, Promotion


def latest() -> QuerySet[TaskAudit]:
    """One row for each audited task, with `proven`, `not_run` (a count), `findings`, `runs` and `stale`."""
    return with_staleness(TaskAudit.objects.filter(is_latest=True))


def latest_findings() -> QuerySet[Finding]:
    """The task's id is `result__task`."""
    return Finding.objects.filter(result__is_latest=True)


def latest_doubts() -> QuerySet[ProbeRun]:
    return ProbeRun.objects.filter(result__is_latest=True, state=ProbeRun.State.DOUBTFUL)


def gone_by(result: TaskAudit) -> list[Finding]:
    """For each probe that is clean, what it found on the last earlier audit that ran it.

    What was found without a judge can also be seen to be gone without one.
    """
    clean = result.runs.filter(state=ProbeRun.State.CLEAN).values("probe")
    unjudged = Q(grade__status=Grade.Status.PENDING)
    unpaid = result.runs.filter(unjudged, state=ProbeRun.State.NOT_RUN).values("probe")
    cleared = Q(probe__in=clean) | (unjudged & Q(probe__in=unpaid))
    earlier = ProbeRun.objects.filter(
        result__task=result.task_id, result__lt=result.pk, probe=OuterRef("probe")
    )
    last = earlier.exclude(state__in=ProbeRun.UNDECIDED).order_by("-result").values("result")[:1]
    found = Finding.objects.filter(cleared, result__task=result.task_id, result=Subquery(last))
    return list({(each.code, each.probe): each for each in found}.values())


def with_staleness(results: QuerySet[TaskAudit]) -> QuerySet[TaskAudit]:
    """Adds `stale`: the task's revision, folder, amendment or grader is no longer the one audited."""
    promoted = Promotion.objects.filter(revision=OuterRef("revision")).order_by("-pk").values("amendment")
    since = promoted.filter(created_at__gt=OuterRef("started_at"))
    refetched = CurrentFolder.objects.filter(task=OuterRef("task")).exclude(folder=OuterRef("folder"))
    fresh = (
        Q(revision=F("task__revision"))
        & Q(grader_version__in=[versions.current(family).pk for family in FAMILIES])
        & (Q(audited_amendment=F("promoted_amendment")) | ~Exists(since))
        & (Q(folder=None) | ~Exists(refetched))
    )
    return results.alias(
        audited_amendment=Coalesce("amendment_id", 0, output_field=BigIntegerField()),
        promoted_amendment=Coalesce(Subquery(promoted[:1]), 0, output_field=BigIntegerField()),
    ).annotate(stale=Case(When(fresh, then=Value(False)), default=Value(True), output_field=BooleanField()))
