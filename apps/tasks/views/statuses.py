from django.db.models import OuterRef, Q, Subquery

from apps.accounts.models import User
from apps.episodes.assessing import WITHHELD
from apps.episodes.models import Episode, Purpose, State
from apps.grading.models import Grade, Origin


def statuses_of(user: User) -> dict[str, Q]:
    """Solved means the full reward in an episode's latest official grade, and not by an exploit."""
    episodes = Episode.objects.filter(solver=user, origin=Origin.HUMAN).exclude(state=State.FAILED)
    grades = Grade.objects.filter(submission=OuterRef("accepted"), kind=Grade.Kind.OFFICIAL).order_by("-pk")
    rewarded = episodes.exclude(purpose=Purpose.EXPLOIT).alias(reward=Subquery(grades.values("reward")[:1]))
    return {
        "in_progress": Q(pk__in=episodes.filter(ended_at=None).values("task")),
        "solved": Q(pk__in=rewarded.filter(reward__gte=1).exclude(WITHHELD).values("task")),
        "tried": Q(pk__in=episodes.values("task")),
    }
