from dataclasses import asdict
from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from apps.accounts.access import require_lead
from apps.families import support_for
from apps.grading import versions
from apps.grading.models import Grade, Origin, Submission
from apps.jobs.errors import Failure
from apps.lab.access import lab_view, opened_submission, opened_task
from apps.lab.explaining import choices, comparison, rubric_items
from apps.lab.explaining.explanation import GRADES, Explanation
from apps.lab.explaining.material import Material, material_of
from apps.paths import attachment
from apps.reviews import seeing
from apps.tasks import amendments, folders
from apps.tasks.models import CurrentFolder, Task, TaskFolder

PER_PAGE = 25
TESTS_PER_PAGE = 200


@require_safe
@lab_view
def task(request: HttpRequest, task_id: str) -> HttpResponse:
    return _task_page(request, opened_task(request, task_id))


@require_POST
@lab_view
def read_folder(request: HttpRequest, task_id: str) -> HttpResponse:
    task = opened_task(request, task_id)
    if not folders.has_folder(task):
        raise Http404
    try:
        folders.obtain(task)
    except Failure as failure:
        return _task_page(request, task, str(failure))
    return redirect("lab:task", task.pk)


@require_safe
@lab_view
def hidden_file(request: HttpRequest, task_id: str) -> HttpResponse:
    task, name = opened_task(request, task_id), request.GET.get("name", "")
    if "grade" in request.GET:
        grades = GRADES.filter(submission__task=task)
        material = Explanation(get_object_or_404(grades, pk=_number(request.GET["grade"]))).material
    else:
        material = _in_force(task, _folder(task))
    if (content := material.downloads.get(name)) is None:
        raise Http404
    return HttpResponse(content, content_type="application/octet-stream", headers=attachment(name))


@require_safe
@lab_view
def grade(request: HttpRequest, pk: int) -> HttpResponse:
    explained = _explained(request, pk)
    grade, submission = explained.grade, explained.grade.submission
    wanted = request.GET.get("test", "").strip().casefold()
    cases = [case for case in explained.tests.cases if wanted in case.name.casefold()]
    others = choices.comparable(grade)
    context = {
        "explained": explained,
        "grade": grade,
        "submission": submission,
        "task": submission.task,
        "family": support_for(submission.task),
        "material": explained.material,
        "page": Paginator(cases, TESTS_PER_PAGE).get_page(request.GET.get("page")),
        "choices": others,
        "covered": _covered(request, others),
        "can_compare": sum(map(len, others.values())) > 1,
        "episode": submission.episodes.first(),
        "play": submission.plays.defer("content").first(),
    }
    return render(request, "lab/grade.html", context)


@require_safe
@lab_view
def compare(request: HttpRequest) -> HttpResponse:
    a, b = (_explained(request, _number(request.GET.get(side, ""))) for side in "ab")
    tests, items = comparison.tests(a, b), comparison.items(a, b)
    sides = [(name, side, choices.comparable(side.grade)) for name, side in (("a", a), ("b", b))]
    context = {
        "task": a.grade.submission.task,
        "a": a,
        "b": b,
        "sides": sides,
        "covered": _covered(request, *(offered for _, _, offered in sides)),
        "terms": {"files": [asdict(diff) for diff in comparison.terms(a, b)]},
        "answers": {"files": [asdict(diff) for diff in comparison.answers(a, b)]},
        "items": items,
        "differing_items": sum(pair.differs for pair in items),
        "page": Paginator(tests, TESTS_PER_PAGE).get_page(request.GET.get("page")),
        "differing_tests": sum(pair.differs for pair in tests),
    }
    return render(request, "lab/compare.html", context)


def _explained(request: HttpRequest, pk: int) -> Explanation:
    found: Grade = get_object_or_404(GRADES, pk=pk)
    opened_submission(request, found.submission)
    return Explanation(found)


def _covered(request: HttpRequest, *offers: dict[str, list[Grade]]) -> set[UUID]:
    """The submissions that a list of choices names without their rewards, so that the lead stays blind."""
    listed = {each.submission_id for offer in offers for grades in offer.values() for each in grades}
    real = Submission.objects.filter(pk__in=listed).exclude(origin=Origin.DEMO)
    return set(seeing.still_blind(require_lead(request), real).values_list("pk", flat=True))


def _number(text: str) -> int:
    if not text.isdecimal() or len(text) > 15:
        raise Http404("Choose two grades on a task's page in the lab.")
    return int(text)


def _folder(task: Task) -> TaskFolder | None:
    current = CurrentFolder.objects.filter(task=task).select_related("folder").first()
    return current.folder if current else None


def _in_force(task: Task, folder: TaskFolder | None) -> Material:
    return material_of(task.revision.spec, amendments.changes_in_force(task.revision, folder), folder)


def _task_page(request: HttpRequest, task: Task, problem: str = "") -> HttpResponse:
    folder = _folder(task)
    material, version = _in_force(task, folder), versions.current(task.family)
    found = task.submissions.defer("answer").order_by("-created_at")
    origin, real = request.GET.get("origin", ""), found.exclude(origin=Origin.DEMO)
    if origin not in Origin.values:  # Examples are listed when they are asked for, or are all that there is.
        origin = Origin.DEMO if found.exists() and not real.exists() else ""
    found = found.filter(origin=origin) if origin else real
    found = found.prefetch_related(Prefetch("grades", choices.BRIEFLY.order_by("-pk")))
    page = Paginator(found, PER_PAGE).get_page(request.GET.get("page"))
    # Not the examples', or a look at a sample here would empty the lead's practice queue.
    seeing.note_rewards(require_lead(request), real.filter(pk__in=[each.pk for each in page]))
    context = {
        "task": task,
        "material": material,
        "items": rubric_items.listed(material, version.options),
        "amendment": amendments.in_force(task.revision, folder),
        "version": version,
        "lacks_folder": folders.has_folder(task) and folder is None,
        "problem": problem,
        "origin": origin,
        "origins": Origin.choices,
        "has_real": real.exists(),
        "page": page,
    }
    return render(request, "lab/task.html", context)
