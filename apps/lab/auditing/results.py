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
from apps.lab.models import Finding, ProbeRun, TaskAudit
from apps.tasks.models import CurrentFolder, Promotion, Task


def latest() -> QuerySet[TaskAudit]:
    """One row for each audited task, with `proven`, `not_run` (a count), `findings`, `runs` and `stale`."""
    return with_staleness(TaskAudit.objects.filter(is_latest=True))


def latest_findings() -> QuerySet[Finding]:
    """The task's id is `result__task`."""
    return Finding.objects.filter(result__is_latest=True)


def latest_not_run() -> QuerySet[ProbeRun]:
    return ProbeRun.objects.filter(result__is_latest=True, state__in=ProbeRun.UNDECIDED)


def latest_doubts() -> QuerySet[ProbeRun]:
    return ProbeRun.objects.filter(result__is_latest=True, state=ProbeRun.State.DOUBTFUL)


def has_finding(*codes: str) -> Exists:
    """For filtering or annotating tasks: the latest audit found one of the codes or, with none, anything."""
    found = latest_findings().filter(result__task=OuterRef("pk"))
    return Exists(found.filter(code__in=codes) if codes else found)


def with_audit(tasks: QuerySet[Task]) -> QuerySet[Task]:
    """Adds `audited_at`, `proven`, `not_run` and `audit_stale`, which are None for a task never audited."""
    own = latest().filter(task=OuterRef("pk"))
    names = {"audited_at": "finished_at", "proven": "proven", "not_run": "not_run", "audit_stale": "stale"}
    return tasks.annotate(**{name: Subquery(own.values(field)[:1]) for name, field in names.items()})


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
