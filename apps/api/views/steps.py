"""The output of a grading step, for somebody who has opened its submission."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_safe

from apps.api.views.submissions import opened
from apps.episodes.views import outputs
from apps.grading.models import Step


@require_safe
def tail(request: HttpRequest, submission_id: UUID, step_id: int) -> HttpResponse:
    url = reverse("api:step_output", args=[submission_id, step_id])
    return outputs.tail(request, _step(request, submission_id, step_id), url)


@require_safe
def whole(request: HttpRequest, submission_id: UUID, step_id: int) -> StreamingHttpResponse:
    return outputs.whole(_step(request, submission_id, step_id))


def _step(request: HttpRequest, submission_id: UUID, step_id: int) -> Step:
    steps = Step.objects.filter(grade__submission=opened(request, submission_id)).exclude(output="")
    return get_object_or_404(steps, pk=step_id)
