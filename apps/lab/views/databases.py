"""The browser for a submission's databases."""

from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from apps.grading.models import Submission
from apps.jobs.errors import Failure
from apps.lab.access import lab_view, opened_submission
from apps.lab.stepping_in import databases

SIDES = {"after": "After", "before": "Before", "added": "Only after", "removed": "Only before"}


@require_safe
@lab_view
def browse(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    submission = opened_submission(request, get_object_or_404(Submission, pk=submission_id))
    context: dict[str, Any] = {
        "task": submission.task,
        "submission": submission,
        "sql": request.GET.get("sql", ""),
        "limits": {
            "seconds": databases.SECONDS,
            "rows": databases.MOST_ROWS,
            "sql": databases.SQL_CHARACTERS,
        },
    }
    try:
        _fill(context, submission, request.GET)
    except Failure as failure:
        context["problem"] = str(failure)
    return render(request, "lab/stepping_in/databases.html", context)


def _fill(context: dict[str, Any], submission: Submission, asked: QueryDict) -> None:
    """Step by step, so that the page keeps whatever came before a failure."""
    systems = context["systems"] = databases.systems_of(submission)
    if not systems:
        return
    busiest = max(systems, key=lambda each: any(map(_changed, each["tables"])))
    system = context["system"] = _named(systems, asked.get("system"), "system") or busiest
    if context["sql"].strip():
        context["result"] = databases.query(submission, system["name"], context["sql"])
    elif system["problem"]:
        raise Failure(f"The database of {system['name']} cannot be read. SQLite said: {system['problem']}")
    elif tables := system["tables"]:
        table = context["table"] = _named(tables, asked.get("table"), "table") or max(tables, key=_changed)
        counts = table["counts"]
        side = context["side"] = asked["side"] if asked.get("side") in counts else next(iter(counts))
        context["sides"] = [(name, label, counts[name]) for name, label in SIDES.items() if name in counts]
        page = context["page"] = Paginator(range(counts[side] or 0), databases.PAGE_ROWS).get_page(
            asked.get("page")
        )
        select = context["select"] = table["selects"][side]
        context["result"] = databases.page_of(submission, system["name"], select, page.number)


def _changed(table: dict[str, Any]) -> bool:
    return any(table["counts"].get(side, 0) != 0 for side in ("added", "removed"))


def _named(choices: list[dict[str, Any]], name: str | None, kind: str) -> dict[str, Any] | None:
    found = next((each for each in choices if each["name"] == name), None)
    if name and found is None:
        raise Failure(f"There is no {kind} “{name[:100]}”. Choose one from the list.")
    return found
