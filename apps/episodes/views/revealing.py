"""The grader's commands and output, and a rubric's items. Seeing them is a deliberate, logged act."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from apps.accounts.access import signed_in
from apps.accounts.models import User
from apps.episodes import events
from apps.episodes.models import Episode
from apps.episodes.views import outputs
from apps.episodes.views.access import own_episode
from apps.families import support_for
from apps.grading.models import Grade, Step, Verdict
from apps.tasks.exposure import expose


def can_reveal(user: User, episode: Episode) -> bool:
    over = not episode.is_open and not episode.withholds_score
    return user.may_reveal and over and _grades(episode).exists()


def has_rubric(episode: Episode) -> bool:
    return episode.submissions.filter(folder__isnull=False).exists()


def revealed_grades(user: User, episode: Episode) -> QuerySet[Grade]:
    """The grades whose hidden parts this person has revealed and may still see, newest first."""
    if can_reveal(user, episode) and episode.events.filter(kind="revealed").exists():
        verdicts = ("verdicts__exchanges", "verdicts__reused_from__exchanges")
        return _grades(episode).select_related("effects").prefetch_related("steps", *verdicts)
    return Grade.objects.none()


@require_POST
def reveal(request: HttpRequest, episode_id: UUID) -> HttpResponse:
    user, episode = signed_in(request), own_episode(request, episode_id)
    if not can_reveal(user, episode):
        raise PermissionDenied("Only a reviewer or a lead can reveal this, once the episode is over.")
    with transaction.atomic():
        if not revealed_grades(user, episode).exists():
            expose(user, episode.task, f"Revealed the {support_for(episode.task).hidden}")
            events.log(episode, "revealed")
    return redirect(f"{episode.get_absolute_url()}#hidden-output")


@require_safe
def step_tail(request: HttpRequest, episode_id: UUID, step_id: int) -> HttpResponse:
    whole = reverse("episodes:step_output", args=[episode_id, step_id])
    return outputs.tail(request, _revealed_step(request, episode_id, step_id), whole)


@require_safe
def step_output(request: HttpRequest, episode_id: UUID, step_id: int) -> StreamingHttpResponse:
    return outputs.whole(_revealed_step(request, episode_id, step_id))


def _grades(episode: Episode) -> QuerySet[Grade]:
    official = Grade.objects.filter(submission__episodes=episode, kind=Grade.Kind.OFFICIAL)
    itemised = Verdict.objects.filter(grade__in=official).exclude(item_hash="").values("grade")
    return official.filter(Q(steps__isnull=False) | Q(pk__in=itemised)).distinct().order_by("-pk")


def _revealed_step(request: HttpRequest, episode_id: UUID, step_id: int) -> Step:
    grades = revealed_grades(signed_in(request), own_episode(request, episode_id))
    return get_object_or_404(Step.objects.filter(grade__in=grades).exclude(output=""), pk=step_id)
