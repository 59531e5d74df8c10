"""Leads' decisions on suspect tasks, as they bear on the splits."""

from django.db.models import Max, QuerySet

from apps.tasks.models import Decision

# What solvers are told. The lead's own reason may give hidden material away.
DROPPED = "A lead dropped it in the lab."


def in_force() -> QuerySet[Decision]:
    """The latest of each task."""
    latest = Decision.objects.order_by().values("task").annotate(last=Max("pk")).values("last")
    return Decision.objects.filter(pk__in=latest)
