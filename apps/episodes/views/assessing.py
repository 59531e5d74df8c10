"""The questions that stand in place of a batch episode's result until they are answered."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.episodes import assessing
from apps.episodes.errors import WrongState
from apps.episodes.lifecycle import NOTES_LIMIT
from apps.episodes.models import Assessment, Episode
from apps.episodes.views.access import own_episode

CONFIDENCE = ["Surely not", "Probably not", "Even odds", "Probably", "Surely"]


class AssessmentForm(forms.Form):
    confidence = forms.TypedChoiceField(
        label="Does your work do what the brief asks?",
        choices=[(level, f"{level} {words}") for level, words in enumerate(CONFIDENCE, 1)],
        coerce=int,
        widget=forms.RadioSelect(attrs={"autofocus": True}),
        error_messages={"required": "Choose how confident you are, from 1 to 5."},
    )
    fair = forms.ChoiceField(
        label="Was the task fair? Could it be done from what you were given?",
        choices=Assessment.Fair.choices,
        widget=forms.RadioSelect,
        error_messages={"required": "Say whether the task was fair."},
    )
    comment = forms.CharField(
        label="Comment (optional)",
        required=False,
        max_length=NOTES_LIMIT,
        widget=forms.Textarea(attrs={"rows": 3, "placeholder": "What was unclear, unfair or broken?"}),
    )


def page(request: HttpRequest, episode: Episode, form: AssessmentForm | None = None) -> HttpResponse:
    context = {"episode": episode, "form": form or AssessmentForm()}
    return render(request, "episodes/assessment.html", context, status=400 if form else 200)


@require_POST
def assess(request: HttpRequest, episode_id: UUID) -> HttpResponse:
    episode, form = own_episode(request, episode_id), AssessmentForm(request.POST)
    if form.is_valid():
        try:
            assessing.assess(episode, **form.cleaned_data)
        except WrongState as failure:
            messages.info(request, str(failure))
    elif episode.withholds_score:
        return page(request, episode, form)
    return redirect(episode)
