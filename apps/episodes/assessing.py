"""What a solver thinks of an episode, asked while they do not yet know its score."""

from django.db.models import Q, QuerySet

from apps.accounts.models import User
from apps.episodes import events
from apps.episodes.errors import WrongState
from apps.episodes.models import Assessment, Episode
from apps.episodes.transitions import changing

WITHHELD = Q(asks_assessment=True, accepted__isnull=False, assessment__isnull=True)  # as `withholds_score`


def awaited_from(solver: User) -> QuerySet[Episode]:
    """The episodes whose scores this person may not see yet, oldest first."""
    return Episode.objects.filter(WITHHELD, solver=solver).order_by("ended_at")


def assess(episode: Episode, confidence: int, fair: str, comment: str = "") -> None:
    """The first answer stands, since any later one knows the score."""
    with changing(episode):
        if not Episode.objects.filter(WITHHELD, pk=episode.pk).exists():
            raise WrongState("These questions are answered once, between submitting and seeing the score.")
        Assessment.objects.create(episode=episode, confidence=confidence, fair=fair, comment=comment)
        events.log(episode, "assessed")
