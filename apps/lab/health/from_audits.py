"""Signals from each task's latest audit."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet, Sum

from apps.lab.auditing import results
from apps.lab.health.signals import DOUBTFUL, EXPECTED, Signal
from apps.lab.models import Code, Finding, ProbeRun, TaskAudit
from apps.tasks.models import Family

Found = tuple[Sequence[Signal], Mapping[str, frozenset[str]]]


@dataclass(frozen=True)
class Detail:
    """What is read only for the tasks on one page."""

    audit: TaskAudit
    ran: int  # probes
    probes: dict[str, list[str]]  # those that found something, by the signal's name


def read(only: Sequence[str] = ()) -> Found:
    """The signals that earn points, and the tasks of each that earns none, by its name.

    Their counts are in `details`: only the code bears on the rank.
    """
    signals, expected = _found(only) if only else _found_in_all(_mark())
    doubts = results.latest_doubts().filter(_of(only)).order_by()
    dated = doubts.values_list("result__task", "result__finished_at")
    return [*signals, *(Signal(task, DOUBTFUL, 0, 0, at) for task, at in dated)], expected


def _mark() -> tuple[object, ...]:
    """It changes with each new finding, and whenever a task's audit finishes."""
    latest = TaskAudit.objects.filter(is_latest=True).aggregate(keys=Sum("pk"))
    return latest["keys"], TaskAudit.objects.aggregate(at=Max("finished_at"))["at"], Finding.objects.count()


@lru_cache(maxsize=1)
def _found_in_all(mark: tuple[object, ...]) -> Found:
    return _found(())


def _found(only: Sequence[str]) -> Found:
    expected = {
        name: frozenset(_with_finding(code, only).filter(task__family=family).values_list("task", flat=True))
        for (family, code), name in EXPECTED.items()
    }
    return tuple(_signals(only)), expected


def _signals(only: Sequence[str]) -> Iterator[Signal]:
    rare = sorted(set(Code.values) - {code for _, code in EXPECTED})
    findings = results.latest_findings().filter(_of(only), code__in=rare).order_by()
    for task, at, code in findings.values_list("result__task", "result__finished_at", "code").distinct():
        yield Signal(task, code, 0, 0, at)
    for family, code in EXPECTED:
        unexpected = _with_finding(code, only).filter(task__family__in=set(Family.values) - {family})
        for task, at in unexpected.values_list("task", "finished_at"):
            yield Signal(task, code, 0, 0, at)


def _with_finding(code: str, only: Sequence[str]) -> QuerySet[TaskAudit]:
    """Many probes find the same, so this is quicker than reading the findings."""
    found = Exists(Finding.objects.filter(result=OuterRef("pk"), code=code))
    return TaskAudit.objects.filter(found, Q(task__in=only) if only else Q(), is_latest=True).order_by()


def _of(only: Sequence[str]) -> Q:
    return Q(result__task__in=only) if only else Q()


def details(task_ids: Sequence[str]) -> dict[str, Detail]:
    audits = list(results.latest().filter(task__in=task_ids))
    runs = ProbeRun.objects.filter(
        result__is_latest=True,
        result__task__in=task_ids,
        state__in=(ProbeRun.State.CLEAN, ProbeRun.State.FOUND, ProbeRun.State.DOUBTFUL),
    )
    ran = dict(runs.order_by().values_list("result").annotate(Count("pk")))
    probes: dict[int, dict[str, list[str]]] = defaultdict(dict)
    found = results.latest_findings().filter(result__task__in=task_ids).order_by("probe")
    for result, family, code, probe in found.values_list(
        "result", "result__task__family", "code", "probe"
    ).distinct():
        probes[result].setdefault(EXPECTED.get((family, code), code), []).append(probe)
    for result, probe in results.latest_doubts().filter(result__in=audits).values_list("result", "probe"):
        probes[result][DOUBTFUL] = [probe]
    return {audit.task_id: Detail(audit, ran.get(audit.pk, 0), probes[audit.pk]) for audit in audits}
