from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from apps.accounts.access import signed_in
from apps.episodes.models import State
from apps.tasks import folders, history, splits, titles
from apps.tasks.browsing import LANGUAGES
from apps.tasks.listing import describe
from apps.tasks.models import Task, TaskRevision
from apps.tasks.music import panel
from apps.tasks.music.form import ConstraintsForm

FOLDER_IS = {
    folders.Whereabouts.HERE: "On this server",
    folders.Whereabouts.HUB: "Downloaded from the Hub when you start",
    folders.Whereabouts.ELSEWHERE: "On the machine that imported it",
    folders.Whereabouts.MISSING: "Missing",
}


def detail(request: HttpRequest, task_id: str) -> HttpResponse:
    task = get_object_or_404(Task.objects.select_related("revision"), pk=task_id)
    revision = task.revision
    if wanted := request.GET.get("revision"):
        revision = get_object_or_404(task.revisions, pk=wanted)
    return page(request, task, revision)


def page(
    request: HttpRequest, task: Task, revision: TaskRevision, form: ConstraintsForm | None = None
) -> HttpResponse:
    mine = task.episodes.filter(solver=signed_in(request))
    attempts = list(mine.select_related("accepted", "assessment").prefetch_related("accepted__grades"))
    # The clock is not running in these states, so the brief must not be readable.
    halted = next((each for each in attempts if each.state in (State.PAUSED, State.STOPPED)), None)
    listing = describe(revision.spec)
    folder = folders.whereabouts(task) if folders.has_folder(task) else None
    facts = {
        "Language": LANGUAGES.get(listing.language, listing.language),
        "Category": listing.category,
        "Programming language": listing.programming_language,
        "Splits": task.splits and f"{splits.environment_of(task.family)} {' and '.join(task.splits)}",
        "Task folder": folder and FOLDER_IS[folder],
        **listing.facts,
    }
    context = {
        "task": task,
        "shown_revision": revision.pk,
        "brief": "" if halted else revision.spec.brief,
        "body": "" if halted else titles.below_title(revision.spec.brief, task.title),
        "constraints": None if halted else panel.of(revision, form),
        "halted": halted,
        "facts": {label: value for label, value in facts.items() if value},
        "folder": folder,
        "attempts": attempts,
        "history": history.of(task),
    }
    return render(request, "tasks/detail.html", context)
