"""Signals from reviews that find fault with the rubric, and not with the judge."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet

from apps.grading.models import UNREAL
from apps.lab.health.signals import BLAMED, RUBRIC_WRONG, Signal
from apps.reviews.models import Settlement, Vote

TASK = "item__submission__task"
CURRENT = Q(item__stale=False, item__submission__revision=F(f"{TASK}__revision")) & ~Q(
    item__submission__origin__in=UNREAL
)
AGAINST = Q(verdict=Vote.Choice.BAD_RUBRIC)
BLAMING = Q(cause__in=(Settlement.Cause.ANCHOR, Settlement.Cause.QUESTION))


def votes(only: Sequence[str] = ()) -> QuerySet[Vote]:
    """Each reviewer's latest on each item."""
    later = Vote.objects.filter(item=OuterRef("item"), reviewer=OuterRef("reviewer"), pk__gt=OuterRef("pk"))
    return Vote.objects.filter(_of(only), ~Exists(later)).exclude(verdict=Vote.Choice.WITHDRAWN)


def votes_against(only: Sequence[str] = ()) -> QuerySet[Vote]:
    settled = Settlement.objects.filter(item=OuterRef("item"), created_at__gte=OuterRef("created_at"))
    return votes(only).filter(AGAINST, ~Exists(settled))


def settlements(only: Sequence[str] = ()) -> QuerySet[Settlement]:
    """The latest of each item."""
    later = Settlement.objects.filter(item=OuterRef("item"), pk__gt=OuterRef("pk"))
    return Settlement.objects.filter(_of(only), ~Exists(later))


def signals(only: Sequence[str] = ()) -> Iterator[Signal]:
    yield from _counted(RUBRIC_WRONG, votes_against(only), votes(only))
    yield from _counted(BLAMED, settlements(only).filter(BLAMING), settlements(only))


def _of(only: Sequence[str]) -> Q:
    return CURRENT & Q(**{f"{TASK}__in": only}) if only else CURRENT


def _counted(name: str, cases: QuerySet[Any], among: QuerySet[Any]) -> Iterator[Signal]:
    if not (found := list(cases.order_by().values_list(TASK).annotate(Count("pk"), Max("created_at")))):
        return
    among = among.filter(**{f"{TASK}__in": cases.values(TASK)})
    totals = dict(among.order_by().values_list(TASK).annotate(Count("pk")))
    for task, count, at in found:
        yield Signal(task, name, count, totals.get(task, count), at)
