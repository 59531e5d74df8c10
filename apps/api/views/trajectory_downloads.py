"""One episode's trajectory, for those who may see its timeline."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from apps import paths
from apps.accounts.access import signed_in
from apps.api.trajectories.exporting import files, trajectory_of
from apps.episodes import watching
from apps.episodes.models import Episode
from apps.episodes.views.access import own_episode
from apps.episodes.views.watching import note_sightings


@require_safe
def own(request: HttpRequest, episode_id: UUID) -> HttpResponse:
    """Once its page shows the result. Before that, this would get round a pause or a withheld score."""
    episode = own_episode(request, episode_id)
    if episode.is_open or episode.is_shell or episode.withholds_score:
        return redirect(episode)
    return attachment(episode)


@require_safe
def watched(request: HttpRequest, episode_id: UUID) -> HttpResponse:
    lead = signed_in(request)
    if (episode := watching.look(lead, episode_id)) is None:
        raise Http404
    response = attachment(episode)
    note_sightings(lead, episode)
    return response


def attachment(episode: Episode) -> HttpResponse:
    headers = paths.attachment(files.name_of(episode))
    return HttpResponse(
        files.readable(trajectory_of(episode)), content_type="application/json", headers=headers
    )
