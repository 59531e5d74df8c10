from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from apps.accounts.access import signed_in
from apps.episodes.models import Episode


def own_episode(request: HttpRequest, episode_id: UUID) -> Episode:
    """Somebody else's episode is answered like one that does not exist."""
    episodes = Episode.held_by(signed_in(request)).select_related("task", "sandbox", "job")
    return get_object_or_404(episodes, pk=episode_id)
