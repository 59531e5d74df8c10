"""The list of a person's episodes, and each one's page: its workbench while open, and then its result."""

from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from apps.accounts.access import signed_in
from apps.episodes.models import Episode
from apps.episodes.status import status_of
from apps.episodes.views import assessing, revealing
from apps.episodes.views.access import own_episode
from apps.episodes.views.timeline import entries
from apps.episodes.views.typed import with_commands
from apps.families import FAMILIES
from apps.grading.graders import endpoints

EPISODES_PER_PAGE = 50
EVENTS_PER_PAGE = 50


@require_safe
def episode_list(request: HttpRequest) -> HttpResponse:
    episodes = (
        Episode.objects.filter(solver=signed_in(request))
        .select_related("task", "accepted", "assessment")
        .prefetch_related("accepted__grades")
        .alias(ended=Q(ended_at__isnull=False))
        .order_by("ended", "-created_at")
    )
    page = Paginator(episodes, EPISODES_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "episodes/list.html", {"page": page})


@require_safe
def detail(request: HttpRequest, episode_id: UUID) -> HttpResponse:
    episode = own_episode(request, episode_id)
    if episode.is_shell:
        return redirect("lab:shell", episode.pk)
    if request.headers.get("HX-Trigger") == "awaited-grade":
        return _awaited_grade(request, episode)
    if episode.withholds_score:
        return assessing.page(request, episode)
    return _workbench(request, episode) if episode.is_open else _result(request, episode)


def _awaited_grade(request: HttpRequest, episode: Episode) -> HttpResponse:
    if not episode.awaits_grade:
        return HttpResponseClientRefresh()
    return render(request, "episodes/awaited_grade.html", {"episode": episode})


def _workbench(request: HttpRequest, episode: Episode) -> HttpResponse:
    family = FAMILIES[episode.task.family]
    context = {"episode": episode, "family": family, "status": status_of(episode)}
    return render(request, family.workbench, context)


def result_context(request: HttpRequest, episode: Episode) -> dict[str, Any]:
    """What both the solver and a lead who watches are shown."""
    grade = episode.grade
    page = Paginator(episode.events.all(), EVENTS_PER_PAGE).get_page(request.GET.get("page"))
    events, commands_note = with_commands(episode, page)
    return {
        "episode": episode,
        "family": FAMILIES[episode.task.family],
        "grade": grade,
        "verdicts": grade.verdicts.all() if grade else [],
        "page": page,
        "entries": list(entries(events)),
        "commands_note": commands_note,
        "terminals": episode.terminals.filter(chunks__isnull=False).distinct(),
    }


def _result(request: HttpRequest, episode: Episode) -> HttpResponse:
    languages = sorted({*signed_in(request).languages, episode.task.language})
    context = {
        **result_context(request, episode),
        "similar_tasks": urlencode({"family": episode.task.family, "language": languages}, doseq=True),
        "episode_url": episode.get_absolute_url(),
        "has_judge": endpoints.configured() is not None,
        "has_rubric": revealing.has_rubric(episode),
        "can_reveal": revealing.can_reveal(signed_in(request), episode),
        "revealed_grades": revealing.revealed_grades(signed_in(request), episode),
    }
    return render(request, "episodes/result.html", context)
