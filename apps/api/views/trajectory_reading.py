"""Imported episodes, for reviewers and leads. Opening one is a deliberate, logged act."""

from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from apps.accounts.access import require_reviewer
from apps.accounts.models import User
from apps.api import regrading
from apps.api.models import ImportedTrajectory
from apps.api.trajectories.atif import DOCUMENT_EVENT, STEP_EVENT
from apps.api.trajectories.importing import grading, showing
from apps.api.views.trajectory_downloads import attachment
from apps.reviews import voting
from apps.tasks.exposure import expose
from apps.tasks.models import Exposure

PER_PAGE = 50
STEPS_PER_PAGE = 25
ENTRIES = ImportedTrajectory.objects.select_related("episode__task", "episode__accepted")


@require_safe
def episode_list(request: HttpRequest) -> HttpResponse:
    """It shows no reward, so that it leaves a reviewer blind."""
    require_reviewer(request)
    entries = ENTRIES.defer("episode__accepted__answer").order_by("-episode__created_at", "pk")
    for word in request.GET.get("q", "")[:200].split():
        entries = entries.filter(
            Q(episode__task__id__icontains=word) | Q(episode__solver_name__icontains=word)
        )
    if number := _number(request, "import"):
        entries = entries.filter(imports=number)
    page = Paginator(entries, PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "trajectories/list.html", {"page": page})


@require_http_methods(["GET", "HEAD", "POST"])
def read(request: HttpRequest, episode_id: UUID) -> HttpResponse:
    user, entry = require_reviewer(request), get_object_or_404(ENTRIES, episode=episode_id)
    episode, submission = entry.episode, entry.episode.accepted
    is_open = _is_open_to(user, entry)
    if request.method == "POST":
        if not is_open:
            expose(user, episode.task, reason_for(entry))
        return redirect(request.get_full_path())
    grade = episode.grade
    context: dict[str, Any] = {
        "entry": entry,
        "episode": episode,
        "submission": submission,
        "can_review": grade and grade.verdicts.filter(method="llm").exists(),
    }
    if not is_open:
        return render(request, "trajectories/confirm.html", context)
    if submission:
        voting.note_sighting(user, submission)
    document = episode.events.get(kind=DOCUMENT_EVENT).data
    steps = Paginator(_steps(request, entry), STEPS_PER_PAGE)
    if wanted := min(_number(request, "step"), steps.count):
        agent = f"&agent={number}" if (number := _number(request, "agent")) else ""
        return redirect(f"{request.path}?page={(wanted - 1) // STEPS_PER_PAGE + 1}{agent}#step-{wanted}")
    page = steps.get_page(request.GET.get("page"))
    context |= {
        "grade": grade,
        "can_grade": not episode.reason and regrading.could_help(grade),
        "document": document,
        "agent": _number(request, "agent"),
        "page": page,
        "steps": [showing.step_of(step) for step in page],
    }
    return render(request, "trajectories/read.html", context)


@require_safe
def step_json(request: HttpRequest, episode_id: UUID, number: int) -> HttpResponse:
    """Step 0 is the rest of the document."""
    entry = _opened(request, episode_id)
    if number > entry.steps and not _number(request, "agent"):
        raise Http404
    found = _steps(request, entry)[number - 1 : number] if number else _document(entry)
    if not found:
        raise Http404
    return HttpResponse(showing.as_text(found[0]), content_type="text/plain; charset=utf-8")


@require_safe
def download(request: HttpRequest, episode_id: UUID) -> HttpResponse:
    episode = _opened(request, episode_id).episode
    if episode.accepted:
        voting.note_sighting(require_reviewer(request), episode.accepted)
    return attachment(episode)


@require_POST
def grade(request: HttpRequest, episode_id: UUID) -> HttpResponse:
    entry = _opened(request, episode_id)
    grading.request(entry, require_reviewer(request))
    return redirect(entry)


def reason_for(entry: ImportedTrajectory) -> str:
    return f"Read the imported episode {entry.episode_id}"


def _is_open_to(user: User, entry: ImportedTrajectory) -> bool:
    return Exposure.objects.filter(user=user, task=entry.episode.task, reason=reason_for(entry)).exists()


def _opened(request: HttpRequest, episode_id: UUID) -> ImportedTrajectory:
    user, entry = require_reviewer(request), get_object_or_404(ENTRIES, episode=episode_id)
    if not _is_open_to(user, entry):
        raise PermissionDenied("Open the episode from its page first.")
    return entry


def _document(entry: ImportedTrajectory) -> Any:
    return entry.episode.events.filter(kind=DOCUMENT_EVENT).values_list("data", flat=True)


def _steps(request: HttpRequest, entry: ImportedTrajectory) -> Any:
    """The trajectory's own, or those of a subagent that it embeds."""
    if not (agent := _number(request, "agent")):
        return entry.episode.events.filter(kind=STEP_EVENT).values_list("data", flat=True)
    embedded = _document(entry)[0].get("subagent_trajectories", [])
    if agent > len(embedded):
        raise Http404
    return embedded[agent - 1]["steps"]


def _number(request: HttpRequest, name: str) -> int:
    text = request.GET.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 else 0
