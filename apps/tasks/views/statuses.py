from django.db.models import Case, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.lookups import GreaterThanOrEqual

from apps.accounts.models import User
from apps.episodes.assessing import WITHHELD
from apps.episodes.models import Episode, Purpose, State
from apps.grading.models import Grade, Origin


def attempts_of(user: User) -> QuerySet[Episode]:
    """Solved means the full reward in an episode's latest official grade, and not by an exploit."""
    episodes = Episode.objects.filter(solver=user, origin=Origin.HUMAN).exclude(state=State.FAILED)
    grades = Grade.objects.filter(submission=OuterRef("accepted"), kind=Grade.Kind.OFFICIAL).order_by("-pk")
    return episodes.annotate(
        status=Case(
            When(ended_at=None, then=Value("in_progress")),
            When(Q(accepted=None) | Q(purpose=Purpose.EXPLOIT) | WITHHELD, then=Value("tried")),
            When(GreaterThanOrEqual(Subquery(grades.values("reward")[:1]), 1), then=Value("solved")),
            default=Value("tried"),
        )
    )
