"""The console's list of models' episodes: one's own, or for a lead everybody's."""

from django import forms
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Prefetch, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from apps.accounts.access import signed_in
from apps.episodes import watching
from apps.episodes.models import State
from apps.grading.models import Grade, Verdict
from apps.reviews import seeing
from apps.tasks.models import Family

PER_PAGE = 50
ANY = [("", "Any")]
LOOKUPS = {
    "task": "task__id__icontains",
    "model": "solver_name__icontains",
    "family": "task__family",
    "state": "state",
}


class Filters(forms.Form):
    task = forms.CharField(required=False, label="Task id")
    model = forms.CharField(required=False)
    family = forms.ChoiceField(required=False, choices=ANY + Family.choices)
    state = forms.ChoiceField(required=False, choices=ANY + State.choices)


@require_safe
def episode_list(request: HttpRequest) -> HttpResponse:
    user, filters = signed_in(request), Filters(request.GET)
    found = watching.watchable(user).filter(operator__isnull=False)
    if filters.is_valid():
        found = found.filter(
            **{LOOKUPS[name]: value for name, value in filters.cleaned_data.items() if value}
        )
    else:
        found = found.none()
    # A reward tells of the verdicts in it, on which the viewer could yet vote blind.
    judged = Exists(Verdict.objects.filter(grade__submission=OuterRef("accepted"), method="llm"))
    seen = Exists(seeing.sighted(user).filter(submission=OuterRef("accepted")))
    grades = Grade.objects.only("submission", "kind", "status", "reward", "reward_min", "reward_max")
    found = (
        found.annotate(covered=Q(judged, ~seen))
        .select_related("operator", "accepted")
        .defer("answer", "accepted__answer")
        .prefetch_related(Prefetch("accepted__grades", grades))
        .alias(ended=Q(ended_at__isnull=False))
        .order_by("ended", "-created_at", "pk")
    )
    page = Paginator(found, PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "api/model_episodes.html", {"filters": filters, "page": page})
