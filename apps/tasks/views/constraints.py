"""Correcting a music task's constraints from its page."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from apps.accounts.access import signed_in
from apps.tasks.models import Family, TaskRevision
from apps.tasks.music import corrections
from apps.tasks.music.form import ConstraintsForm
from apps.tasks.music.reading import constraints_of
from apps.tasks.views import task


@require_POST
def correct(request: HttpRequest, revision_id: str) -> HttpResponse:
    revision = _correctable(request, revision_id)
    # Edits are what differs from the page that was filled in, so another person's since then are kept.
    seen = request.POST.get("seen", "")
    amendment = next((each for each in revision.amendments.all() if str(each.number) == seen), None)
    if seen and not amendment:
        raise Http404
    shown = constraints_of(corrections.spec_of(revision), amendment.changes if amendment else {})
    form = ConstraintsForm(shown, request.POST)
    if form.is_valid():
        try:
            saved = corrections.correct(revision, form.edits, signed_in(request), form.cleaned_data["note"])
        except corrections.Refused as refused:
            form.add_error(None, str(refused))
        else:
            if saved:
                messages.success(request, "Corrected. New grades use these values; earlier grades are kept.")
            else:
                messages.info(request, "No value was changed.")
            return _back(revision)
    return task.page(request, revision.task, revision, form)


@require_POST
def undo(request: HttpRequest, revision_id: str, entry_id: int) -> HttpResponse:
    revision = _correctable(request, revision_id)
    try:
        corrections.undo(revision, entry_id, signed_in(request))
        messages.success(request, "The change is undone.")
    except corrections.Refused as refused:
        messages.error(request, str(refused))
    return _back(revision)


def _correctable(request: HttpRequest, revision_id: str) -> TaskRevision:
    if not signed_in(request).may_correct:
        raise PermissionDenied("Only a reviewer or a lead can correct a task's constraints.")
    return get_object_or_404(TaskRevision, pk=revision_id, content__family=Family.MUSIC)


def _back(revision: TaskRevision) -> HttpResponse:
    earlier = "" if revision.pk == revision.task.revision_id else f"?revision={revision.pk}"
    return redirect(revision.task.get_absolute_url() + earlier + "#top")  # or the form's fragment is kept
