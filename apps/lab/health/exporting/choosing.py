"""Which tasks count as mended."""

from datetime import datetime

from django.db.models import Max, Q, QuerySet

from apps.tasks import decisions
from apps.tasks.models import Decision, Import, Promotion, Standing, Task


def mended() -> QuerySet[Task]:
    """Those with an amendment in force, and those marked as fixed, which an import may have mended."""
    latest = Promotion.objects.order_by().values("revision").annotate(last=Max("pk")).values("last")
    amended = Promotion.objects.filter(pk__in=latest, amendment__isnull=False).values("revision")
    fixed = decisions.in_force().filter(kind=Decision.Kind.FIXED).values("task")
    ids = Task.objects.filter(revision__in=amended).values("pk")
    return Task.objects.filter(Q(pk__in=ids) | Q(pk__in=fixed)).exclude(standing=Standing.DROPPED)


def changed_since(moment: datetime) -> bool:
    """Whether an export that was begun then may lack something."""
    return any(
        model.objects.filter(created_at__gt=moment).exists() for model in (Promotion, Decision, Import)
    )
