from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from apps.accounts.access import require_lead
from apps.grading.models import Submission
from apps.lab.access import lab_view, opened_task
from apps.lab.explaining import playground
from apps.lab.explaining.forms import PlayForm
from apps.lab.models.explaining import Play
from apps.reviews import seeing
from apps.tasks.models import Task

RECENT = 10


@require_http_methods(["GET", "HEAD", "POST"])
@lab_view
def compose(request: HttpRequest, task_id: str) -> HttpResponse:
    user, task = require_lead(request), opened_task(request, task_id)
    plays = Play.objects.filter(revision__task=task)
    wanted = request.GET.get("from", "")
    if wanted and not (wanted.isdecimal() and len(wanted) < 16):
        raise Http404
    earlier = (
        get_object_or_404(plays, pk=wanted) if wanted else plays.filter(author=user).order_by("pk").last()
    )
    if request.method != "POST":
        chosen = {name: request.GET[name] for name in ("amendment", "version") if name in request.GET}
        return _page(request, task, PlayForm(task, earlier, initial=chosen))
    form = PlayForm(task, earlier, request.POST, request.FILES)
    if not form.is_valid():
        return _page(request, task, form, status=400)
    data = form.cleaned_data
    return redirect(
        playground.begin(task, user, data["kind"], data["content"], data["version"], data["amendment"])
    )


@require_safe
@lab_view
def follow(request: HttpRequest, pk: int) -> HttpResponse:
    play = get_object_or_404(Play.objects.select_related("job", "revision"), pk=pk)
    task = opened_task(request, play.revision.task_id)
    if play.grade_id:
        return redirect("lab:grade", play.grade_id)
    return _page(request, task, PlayForm(task, play), play)


def _page(
    request: HttpRequest, task: Task, form: PlayForm, play: Play | None = None, status: int = 200
) -> HttpResponse:
    own = Play.objects.filter(revision__task=task, author=require_lead(request)).order_by("-pk")
    recent = own.select_related("job", "grade").defer("content", "grade__breakdown")[:RECENT]
    shown = [each.grade.submission_id for each in recent if each.grade]
    seeing.note_rewards(require_lead(request), Submission.objects.filter(pk__in=shown))
    context = {"task": task, "form": form, "play": play, "recent": recent}
    return render(request, "lab/playground.html", context, status=status)
