from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from apps.accounts.access import require_lead
from apps.lab import access
from apps.tasks.exposure import expose
from apps.tasks.models import Task


@require_POST
def open_task(request: HttpRequest) -> HttpResponse:
    user, task = require_lead(request), get_object_or_404(Task, pk=request.POST.get("task", ""))
    if not access.is_open(request, task):
        expose(user, task, access.REASON)
    onward = request.POST.get("next", "")
    is_ours = onward.startswith("/") and url_has_allowed_host_and_scheme(onward, allowed_hosts=None)
    return redirect(onward) if is_ours else redirect("lab:task", task.pk)
