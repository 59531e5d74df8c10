"""An audit's results by code. They hold ids, codes and counts, and nothing hidden."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Prefetch, Q, QuerySet

from apps.lab.auditing.results import with_staleness
from apps.lab.models import Audit, Code, Finding, ProbeRun, TaskAudit


@dataclass(frozen=True)
class Group:
    name: str
    label: str
    count: int
    meaning: str


def _has(**conditions: str) -> Q:
    return Q(Exists(Finding.objects.filter(result=OuterRef("pk"), **conditions)))


_FINISHED = Q(finished_at__isnull=False)
_DOUBTED = Exists(ProbeRun.objects.filter(result=OuterRef("pk"), state=ProbeRun.State.DOUBTFUL))
GROUPS = {
    "": ("All", "Every task of the audit", Q(pk__isnull=False)),
    **{code: (code, meaning, _has(code=code)) for code, meaning in Code.choices},
    "doubtful": ("Doubtful", "The tests hang, run out of memory or lack something", Q(_DOUBTED)),
    "not-run": ("Not run", "A probe had no judge, or met a fault", Q(not_run__gt=0)),
    "unproven": ("Unproven", "No known solution got full marks", _FINISHED & Q(proven=False)),
    "clean": (
        "Clean",
        "Every probe ran, and none found anything",
        _FINISHED & Q(not_run=0) & ~_has() & ~Q(_DOUBTED),
    ),
    "waiting": ("To do", "Not yet audited", ~_FINISHED),
}


def groups(audit: Audit) -> list[Group]:
    counts = audit.tasks.aggregate(
        **{f"n{place}": Count("pk", filter=holds) for place, (_, _, holds) in enumerate(GROUPS.values())}
    )
    return [
        Group(name, label, counts[f"n{place}"], meaning)
        for place, (name, (label, meaning, _)) in enumerate(GROUPS.items())
    ]


def probes_behind(audit: Audit, code: str) -> list[tuple[str, int]]:
    found = Finding.objects.filter(result__audit=audit, code=code).order_by().values_list("probe")
    return list(found.annotate(tasks=Count("result", distinct=True)).order_by("-tasks", "probe"))


def rows(audit: Audit, group: str, probe: str = "") -> QuerySet[TaskAudit]:
    found = audit.tasks.filter(_has(code=group, probe=probe) if probe else GROUPS[group][2])
    public = Finding.objects.only("result", "code", "probe", "grade")
    found = found.annotate(doubted=_DOUBTED)
    return with_staleness(found).select_related("task").prefetch_related(Prefetch("findings", public))


def summaries(audits: Sequence[Audit]) -> list[tuple[Audit, dict[str, object], list[tuple[str, int]]]]:
    """Each with its counts of tasks, and of those with each code."""
    tallies = TaskAudit.objects.filter(audit__in=audits).order_by().values("audit")
    sizes = {
        row["audit"]: dict(row)
        for row in tallies.annotate(
            size=Count("pk"), done=Count("finished_at"), partly=Count("pk", filter=Q(not_run__gt=0))
        )
    }
    found = Finding.objects.filter(result__audit__in=audits).order_by().values_list("result__audit", "code")
    counts = {(audit, code): n for audit, code, n in found.annotate(Count("result", distinct=True))}
    return [
        (audit, sizes[audit.pk], [(c, counts[audit.pk, c]) for c in Code.values if (audit.pk, c) in counts])
        for audit in audits
    ]
