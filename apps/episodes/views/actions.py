"""What a solver does to an episode as a whole."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_GET, require_POST

from apps.accounts.access import signed_in
from apps.episodes import composing, lifecycle, submitting, workspace
from apps.episodes.models import Episode, Purpose, State
from apps.episodes.status import status_of
from apps.episodes.transitions import require
from apps.episodes.views.access import own_episode
from apps.episodes.views.replies import json_view
from apps.jobs.errors import Failure
from apps.tasks.markdown import render
from apps.tasks.models import Task

PREVIEW_LIMIT = 200_000


@require_POST
def start(request: HttpRequest, task_id: str) -> HttpResponse:
    task = get_object_or_404(Task, pk=task_id)
    purpose = request.POST.get("purpose", "")
    try:
        if purpose not in Purpose.values:
            raise Failure("Choose what this episode is for.")
        with transaction.atomic():
            episode = lifecycle.start(task, signed_in(request), purpose)
            if request.POST.get("live_checks") == "off":
                composing.switch_live_checks(episode, False)
        return redirect(episode)
    except Failure as failure:
        messages.error(request, str(failure))
        return redirect(task)


@require_POST
def regrade(request: HttpRequest, episode_id: UUID) -> HttpResponse:
    episode = own_episode(request, episode_id)
    try:
        submitting.regrade(episode)
    except Failure as failure:
        messages.error(request, str(failure))
    return redirect(episode)


def action(change: Callable[[Episode], None]) -> Callable[..., HttpResponseBase]:
    @require_POST
    @json_view
    def view(request: HttpRequest, episode: Episode) -> dict[str, Any]:
        change(episode)
        return fresh_status(episode)

    return view


def fresh_status(episode: Episode) -> dict[str, Any]:
    episode.refresh_from_db()
    return status_of(episode)


@require_GET
@json_view
def status(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    return status_of(episode)


@require_GET
@json_view
def brief(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    require(episode, State.ACTIVE, State.SUBMITTING)
    return {"html": render(episode.revision.spec.brief)}


@require_POST
@json_view
def notes(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    if "notes" not in request.POST:
        raise Failure("The request has no notes.")
    lifecycle.save_notes(episode, request.POST["notes"])
    return {}


@require_POST
@json_view
def revert(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    workspace.revert(episode, request.POST.getlist("path"))
    return fresh_status(episode)


@require_POST
@json_view
def preview(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    text = request.POST.get("text", "")
    if len(text) > PREVIEW_LIMIT:
        raise Failure(f"Only text of up to {PREVIEW_LIMIT:,} characters is previewed.")
    return {"html": render(text)}
