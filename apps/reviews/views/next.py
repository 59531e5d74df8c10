from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from apps.accounts.access import signed_in
from apps.jobs.errors import Failure
from apps.reviews.batches import taking
from apps.reviews.models import Batch


@require_POST
def next_task(request: HttpRequest, batch_id: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=batch_id)
    try:
        return redirect(taking.next_episode(batch, signed_in(request)))
    except taking.NothingLeft:
        pass  # the batch's page says why
    except Failure as failure:
        messages.error(request, f"No task was taken. {failure}")
    return redirect(batch)
