"""The read-only view of an episode, live or finished: a lead's of anybody's, or one's own of a model's."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods

from apps.accounts.access import signed_in
from apps.accounts.models import User
from apps.episodes import answers, calls, watching
from apps.episodes.models import Episode, Event, State
from apps.episodes.status import status_of
from apps.episodes.transitions import require
from apps.episodes.views import files, pages, terminals
from apps.episodes.views.replies import json_view
from apps.episodes.views.timeline import entries
from apps.families import support_for
from apps.grading.graders.abc import performance, reading
from apps.reviews.voting import note_sighting
from apps.tasks import markdown

EVENTS_PER_PAGE = 100


@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest, episode_id: UUID) -> HttpResponse:
    user = signed_in(request)
    if user.is_lead and (own := user.episodes.filter(pk=episode_id).first()):
        return redirect(own)
    episode = get_object_or_404(watching.watchable(user), pk=episode_id)
    if hasattr(episode, "imported"):
        return redirect(episode.imported)
    if request.method == "POST":
        watching.begin(episode, user)
        return redirect("episodes:watch", episode_id)
    if episode.operator_id == user.pk:  # running the model has exposed them already
        watching.begin(episode, user)
    if not watching.look(user, episode_id):
        attempting = user.episodes.filter(task=episode.task, ended_at=None).exists()
        return render(request, "episodes/watch_confirm.html", {"episode": episode, "attempting": attempting})
    if episode.is_open:
        context = {
            "episode": episode,
            "family": support_for(episode.task),
            "brief": episode.revision.spec.brief,
            "status": state(user, episode),
        }
        return render(request, "episodes/watch.html", context)
    note_sightings(user, episode)
    context = {**pages.result_context(request, episode), "watching": True, "episode_url": request.path}
    return render(request, "episodes/result.html", context)


def note_sightings(user: User, episode: Episode) -> None:
    """After reading what will be shown, so that a submission made in between is not missed."""
    for submission in episode.submissions.all():
        note_sighting(user, submission)


def state(user: User, episode: Episode) -> dict[str, Any]:
    last_event = episode.events.values_list("sequence", flat=True).last()
    shown = {**status_of(episode), "state_name": episode.get_state_display(), "last_event": last_event}
    note_sightings(user, episode)
    return shown


def _watched(request: HttpRequest, episode_id: UUID) -> Episode:
    if episode := watching.look(signed_in(request), episode_id):
        return episode
    raise Http404


def _watcher_view(view: Callable[..., dict[str, Any] | HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    return require_GET(json_view(view, find=_watched))


changes = _watcher_view(files.describe_changes)
recording = _watcher_view(terminals.cast)


@_watcher_view
def status(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    return state(signed_in(request), episode)


@_watcher_view
def answer(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    require(episode, State.ACTIVE)
    return {"html": markdown.render(answers.read_frozen(episode) or "")}


@_watcher_view
def piece(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    return {"text": episode.answer, "performance": performance.as_json(reading.read(episode.answer))}


@_watcher_view
def timeline(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    return _newest_first(request, episode, episode.events.all())


@_watcher_view
def system_calls(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    if episode.state == State.ACTIVE:
        calls.collect(episode)
    return _newest_first(request, episode, calls.logged(episode))


def _newest_first(request: HttpRequest, episode: Episode, events: QuerySet[Event]) -> dict[str, Any]:
    found = Paginator(events.reverse(), EVENTS_PER_PAGE).get_page(request.GET.get("page"))
    lines = [
        {"key": each.event.sequence, "clock": each.event.clock, "words": each.words, "detail": each.detail}
        for each in entries(reversed(list(found)))
    ]
    note_sightings(signed_in(request), episode)
    return {"entries": lines[::-1], "page": found.number, "pages": found.paginator.num_pages}
