"""From a link or a submission's page straight to its first item, with no queue to set up."""

from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from apps.accounts.access import require_reviewer
from apps.grading.models import Submission
from apps.reviews import panel, queues, serving, voting
from apps.tasks.exposure import expose, is_exposed


@require_http_methods(["GET", "HEAD", "POST"])
def pick(request: HttpRequest) -> HttpResponse:
    """Takes `submission`, and any number of `item`. With none: those that await a verdict, or else all."""
    user = require_reviewer(request)
    asked = request.POST if "submission" in request.POST else request.GET
    submission = _submission(asked.get("submission", ""))
    verdicts = queues.judged(submission)
    awaiting = queues.awaiting(submission)
    if named := asked.getlist("item"):
        verdicts = verdicts.filter(item_id__in=named)
    elif awaiting.exists():
        verdicts = awaiting
    may_review = voting.may_review(user, submission)
    if request.method != "POST" or not verdicts:
        context = {
            "submission": submission,
            "count": len(verdicts),
            "awaiting": awaiting.exists(),
            "named": named,
            "may_review": may_review,
            "reads": submission.task.language in user.languages,
            "solving": user.episodes.filter(task=submission.task, ended_at=None).exists(),
        }
        return render(request, "reviews/queue_pick.html", context)
    with transaction.atomic():
        queue = queues.add_examples(verdicts) if submission.is_example else queues.pick(verdicts, user)
        if not may_review:
            messages.info(request, "Your work is in this queue now, for another reviewer to vote on.")
            return redirect(queue)
        items = list(queue.items.filter(verdict__in=verdicts).order_by("verdict").prefetch_related("votes"))
        new = [item for item in items if all(v.reviewer_id != user.pk for v in panel.standing_votes(item))]
        if not is_exposed(user, submission.task):
            expose(user, submission.task, "Reviewed an answer")
        serving.hold(user, [item.pk for item in new])
    return redirect(f"{(new or items)[0].get_absolute_url()}?queue={queue.pk}")


def _submission(text: str) -> Submission:
    try:
        return get_object_or_404(Submission.objects.select_related("task"), pk=UUID(text))
    except ValueError:
        raise Http404 from None
