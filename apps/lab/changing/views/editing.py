from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from apps.accounts.access import signed_in
from apps.jobs.errors import Failure
from apps.lab.access import lab_view, opened_task
from apps.lab.changing import drafts, promoting
from apps.lab.changing.editors.base import Original
from apps.lab.changing.typed import NoteForm
from apps.tasks.models import Amendment, Promotion, Task

LISTED = 20
SAVED = "lab_saved_edits"  # in the session: the unsaved edits that the browser may now forget


@lab_view
@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: HttpRequest, task_id: str) -> HttpResponse:
    task = opened_task(request, task_id)
    try:
        start = _start(request, task)
    except Failure as failure:
        return render(request, "lab/changing/edit.html", {"task": task, "failure": failure}, status=409)
    data = request.POST if request.method == "POST" else None
    editor, note = start.editor(start.original, start.changes, data, request.FILES), NoteForm(data)
    address = f"{request.path}?{start.query}"
    if data is not None and editor.is_valid() and note.is_valid():
        if saved := drafts.save(start, editor.changes(), signed_in(request), note.cleaned_data["note"]):
            request.session[SAVED] = address
            return redirect("lab:amendment", saved.pk)
        messages.info(request, "Nothing was changed, so no draft was saved.")
        return redirect(address)
    context = {
        "task": task,
        "start": start,
        "editor": editor,
        "note": note,
        "address": address,
        "in_force": drafts.in_force(start.original),
        "left_behind": None if start.carried else drafts.left_behind(task, start.original),
        "wanted_item": request.GET.get("item"),
    }
    return render(request, "lab/changing/edit.html", context, status=200 if data is None else 400)


@lab_view
def history(request: HttpRequest, task_id: str) -> HttpResponse:
    task = opened_task(request, task_id)
    saved = Amendment.objects.filter(revision__task=task).select_related("author").order_by("-pk")
    promotions = Promotion.objects.filter(revision__task=task).select_related("author", "amendment")
    page = Paginator(saved.prefetch_related("promotions"), LISTED).get_page(request.GET.get("page"))
    context: dict[str, Any] = {"task": task, "page": page, "promotions": promotions.order_by("-pk")[:LISTED]}
    if page:
        original = drafts.latest_original(task)
        context |= {
            "original": original,
            "in_force": drafts.in_force(original),
            "earlier": promoting.earlier_amendment(original),
            "left_behind": drafts.left_behind(task, original),
            "outdated": [each for each in page if not drafts.belongs(each, original)],
        }
    return render(request, "lab/changing/history.html", context)


def named_original(request: HttpRequest, task: Task) -> Original:
    latest = drafts.latest_original(task)
    revision = get_object_or_404(task.revisions, pk=request.GET.get("revision", latest.revision.pk))
    if latest.folder is None:
        return Original(revision, None)
    return Original(revision, get_object_or_404(task.folders, pk=request.GET.get("folder", latest.folder.pk)))


def _start(request: HttpRequest, task: Task) -> drafts.Start:
    """Without a revision in the address, it begins from what is in force now."""
    parent, carried = (_amendment(task, request.GET.get(name)) for name in ("from", "carry"))
    if "revision" in request.GET:
        original = named_original(request, task)
    else:
        original = drafts.original_of(parent) if parent else drafts.latest_original(task)
        parent = parent or drafts.in_force(original)
    if parent and not drafts.belongs(parent, original):
        raise Http404
    return drafts.Start(original, parent, carried)


def _amendment(task: Task, key: str | None) -> Amendment | None:
    if key and not key.isdecimal():
        raise Http404
    return get_object_or_404(Amendment, pk=key, revision__task=task) if key else None
