"""A task's attempts side by side, for a reviewer or a lead who has chosen to see them."""

from typing import Any

from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from apps.accounts.access import require_reviewer
from apps.accounts.models import User
from apps.api.comparing import attempts, cells, columns, results
from apps.families import support_for
from apps.reviews import seeing
from apps.tasks.models import Task

REASON = "Compared the attempts"
COLUMNS_PER_PAGE = 20
ITEMS_PER_PAGE = 100


@require_http_methods(["GET", "HEAD", "POST"])
def compare(request: HttpRequest, task_id: str) -> HttpResponse:
    user, task = require_reviewer(request), get_object_or_404(Task, pk=task_id)
    if request.method == "POST":
        with transaction.atomic():
            seeing.expose_all(user, Task.objects.filter(pk=task.pk), REASON)
            seeing.note_sightings(user, attempts.submissions(task))
        return redirect(request.get_full_path())
    if task.exposures.filter(user=user, reason=REASON).exists():
        return render(request, "comparing/table.html", _table(request, task, user))
    context = {
        "task": task,
        "family": support_for(task),
        "count": attempts.submissions(task).count(),
        "attempting": user.episodes.filter(task=task, ended_at=None).exists(),
    }
    return render(request, "comparing/confirm.html", context)


def _table(request: HttpRequest, task: Task, user: User) -> dict[str, Any]:
    view, kind, author, wanted = (request.GET.get(name, "") for name in ("by", "kind", "author", "terms"))
    view = view if view in columns.VIEWS else "group"
    every, unseen = attempts.read(task, user)
    terms = columns.terms_among(every)
    chosen = columns.chosen(every, kind, author, wanted)
    page = Paginator(columns.gather(chosen, view, terms, wanted), COLUMNS_PER_PAGE).get_page(
        request.GET.get("page")
    )
    items = results.items_of(task, [each.grade for each in every if each.grade])
    rows = Paginator(items, ITEMS_PER_PAGE).get_page(request.GET.get("items"))
    return {
        "task": task,
        "view": view,
        "views": columns.VIEWS.items(),
        "narrowed": [
            each for each in (columns.KINDS.get(kind, kind), author, wanted and "one set of terms") if each
        ],
        "total": len(every),
        "count": len(chosen),
        "unseen": unseen,
        "terms": terms if len(terms) > 1 else [],
        "page": page,
        "items": rows,
        "rewards": [(column, cells.of_reward(column.attempts)) for column in page],
        "rows": [
            (item, [(column, cells.of_item(item, column.attempts)) for column in page]) for item in rows
        ],
        "has_answers_only": any(column.answers_only for column in page),
        "has_tests": any(item.key[1] == results.TEST for item in rows),
    }
