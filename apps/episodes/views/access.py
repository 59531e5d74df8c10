from uuid import UUID

from django.http import Http404, HttpRequest

from apps.accounts.access import signed_in
from apps.episodes.models import Episode


def own_episode(request: HttpRequest, episode_id: UUID) -> Episode:
    """Somebody else's episode is answered like one that does not exist."""
    episode = Episode.objects.select_related("task", "sandbox", "job").filter(pk=episode_id).first()
    if episode is None or not episode.is_held_by(signed_in(request)):
        raise Http404
    return episode
