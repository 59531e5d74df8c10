from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from apps.accounts.access import signed_in
from apps.lab.access import lab_view, opened_task
from apps.lab.changing import baselines, drafts, promoting
from apps.lab.changing.editors.base import Original
from apps.lab.changing.typed import NoteForm
from apps.lab.changing.views.editing import SAVED, named_original
from apps.tasks.amendments import changes_of
from apps.tasks.models import Amendment


@lab_view
@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    amendment = get_object_or_404(Amendment, pk=pk)
    task, original = opened_task(request, amendment.revision.task_id), drafts.original_of(amendment)
    in_force = drafts.in_force(original)
    others = {"predecessor": amendment.parent, "in-force": in_force, "import": None}
    against = asked if (asked := request.GET.get("against", "")) in others else "predecessor"
    context = {
        "task": task,
        "amendment": amendment,
        "original": original,
        "in_force": in_force,
        "earlier": promoting.earlier_amendment(original),
        "baseline": others[against],
        "baselines": baselines.distinct(amendment, others),
        "differences": drafts.differences(original, changes_of(others[against]), amendment.changes),
        "is_outdated": not drafts.belongs(amendment, drafts.latest_original(task)),
        "is_overtaken": _is_overtaken(amendment, in_force),
        "promotions": amendment.promotions.select_related("author"),
        "saved": request.session.pop(SAVED, ""),
    }
    return render(request, "lab/changing/amendment.html", context)


@lab_view
@require_http_methods(["GET", "HEAD", "POST"])
def promote(request: HttpRequest, pk: int) -> HttpResponse:
    amendment = get_object_or_404(Amendment, pk=pk)
    opened_task(request, amendment.revision.task_id)
    return _confirm(request, drafts.original_of(amendment), amendment)


@lab_view
@require_http_methods(["GET", "HEAD", "POST"])
def restore(request: HttpRequest, task_id: str) -> HttpResponse:
    return _confirm(request, named_original(request, opened_task(request, task_id)), None)


def _confirm(request: HttpRequest, original: Original, amendment: Amendment | None) -> HttpResponse:
    task, note = original.revision.task, NoteForm(request.POST if request.method == "POST" else None)
    overtaken = False
    if note.is_valid():
        author, seen = signed_in(request), request.POST.get("seen")
        try:
            promoting.promote_amendment(original, amendment, author, note.cleaned_data["note"], seen)
        except promoting.Overtaken:
            overtaken = True
        else:
            messages.success(
                request, f"{amendment or 'The task as imported'} is in force. New grades use it."
            )
            return redirect("lab:amendment", amendment.pk) if amendment else redirect("lab:changes", task.pk)
    in_force = drafts.in_force(original)
    context = {
        "task": task,
        "amendment": amendment,
        "in_force": in_force,
        "seen": promoting.mark_of(in_force),
        "note": note,
        "overtaken": overtaken,
        "is_return": amendment is None or amendment.promotions.exists(),
        "is_outdated": amendment and not drafts.belongs(amendment, drafts.latest_original(task)),
        "is_overtaken": amendment and _is_overtaken(amendment, in_force),
        "differences": drafts.differences(original, changes_of(in_force), changes_of(amendment)),
        "follows": promoting.of_amendment(original, amendment),
    }
    status = 409 if overtaken else 400 if note.errors else 200
    return render(request, "lab/changing/promote_amendment.html", context, status=status)


def _is_overtaken(amendment: Amendment, in_force: Amendment | None) -> bool:
    """Whether it is a draft that knows nothing of what is in force."""
    return not amendment.promotions.exists() and drafts.footing(amendment) != in_force
