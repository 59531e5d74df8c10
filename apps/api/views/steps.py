"""The output of a grading step, for somebody who has opened its submission."""

import gzip
import io
from uuid import UUID

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from apps.api.views.submissions import opened
from apps.episodes.views.revealing import TAIL_BYTES
from apps.grading.models import Step


@require_safe
def tail(request: HttpRequest, submission_id: UUID, step_id: int) -> HttpResponse:
    with _step(request, submission_id, step_id).output.open("rb") as stored, gzip.open(stored) as output:
        size = output.seek(0, io.SEEK_END)
        output.seek(max(size - TAIL_BYTES, 0))
        text = output.read().decode(errors="replace")
    url = reverse("api:step_output", args=[submission_id, step_id])
    context = {"text": text, "size": size, "cut": size > TAIL_BYTES, "download_url": url}
    return render(request, "grading/step_output.html", context)


@require_safe
def whole(request: HttpRequest, submission_id: UUID, step_id: int) -> FileResponse:
    stored = _step(request, submission_id, step_id).output.open("rb")
    headers = {"Content-Type": "text/plain; charset=utf-8", "Content-Encoding": "gzip"}
    response = FileResponse(stored, as_attachment=True, filename=f"step-{step_id}.log")
    for name, value in headers.items():
        response[name] = value
    return response


def _step(request: HttpRequest, submission_id: UUID, step_id: int) -> Step:
    steps = Step.objects.filter(grade__submission=opened(request, submission_id)).exclude(output="")
    return get_object_or_404(steps, pk=step_id)
