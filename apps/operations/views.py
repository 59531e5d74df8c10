from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from apps.accounts.access import require_lead
from apps.episodes.models import Episode
from apps.jobs.errors import Failure
from apps.operations import disks, judge, processes, queues, sandboxes


@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    require_lead(request)
    engines = sandboxes.engines()
    context = {
        "now": timezone.now(),
        "is_team": settings.MIMO_TEAM,
        "engines": engines,
        "processes": processes.running(),
        "sandboxes": sandboxes.live(engines),
        "queues": queues.open_work(),
        "failures": queues.recent_failures(),
        "disks": disks.of_data(),
        "database": disks.database(),
        "judge": judge.usage(),
    }
    refreshing = request.headers.get("HX-Trigger") == "figures"
    return render(request, "operations/figures.html" if refreshing else "operations/overview.html", context)


@require_POST
def stop(request: HttpRequest, episode_id: UUID) -> HttpResponse:
    lead = require_lead(request)
    episode = get_object_or_404(Episode, pk=episode_id)
    try:
        sandboxes.stop(episode, lead)
    except Failure as failure:
        messages.error(request, str(failure))
    else:
        messages.success(request, f"Stopped the sandbox of {episode}. Its files are kept.")
    return redirect("operations:overview")
