"""Finding submissions."""

from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from apps.accounts.models import User
from apps.api.models import AnswerImport
from apps.grading.models import Grade, Origin, Submission, Verdict
from apps.reviews import seeing
from apps.tasks.models import Family

ANY = [("", "Any")]
UNGRADED = "ungraded"
REWARDS = {"0": Q(reward__lte=0), "partial": Q(reward__gt=0, reward__lt=1), "1": Q(reward__gte=1)}
LOOKUPS = {
    "family": "task__family",
    "origin": "origin",
    "author": "author_name__icontains",
    "task": "task__id__icontains",
    "import": "imported__imports",
}


class Filters(forms.Form):
    task = forms.CharField(required=False, label="Task id")
    author = forms.CharField(required=False)
    family = forms.ChoiceField(required=False, choices=ANY + Family.choices)
    origin = forms.ChoiceField(required=False, choices=[("", "No examples"), *Origin.choices])
    status = forms.ChoiceField(
        required=False, choices=[*ANY, *Grade.Status.choices, (UNGRADED, "No grade yet")]
    )

    def __init__(self, data: Any, viewer: User) -> None:
        super().__init__(data)
        self.viewer = viewer
        imports = AnswerImport.objects.only("name").order_by("-pk")
        self.fields["import"] = ImportField(imports, required=False, empty_label="Any")
        if viewer.is_lead:  # a reviewer who could filter by reward would not be blind
            choices = [*ANY, ("0", "0"), ("partial", "Between 0 and 1"), ("1", "1")]
            self.fields["reward"] = forms.ChoiceField(required=False, choices=choices)

    def submissions(self) -> QuerySet[Submission]:
        """Each says whether its reward is `covered`. The filter by reward passes over those."""
        found = self._matching()
        if reward := self.is_valid() and self.cleaned_data.get("reward"):
            found = found.filter(REWARDS[reward] & ~self._covered())
        return found.annotate(covered=self._covered()).order_by("-created_at", "pk")

    def covered(self) -> QuerySet[Submission]:
        return self._matching().filter(self._covered())

    def _covered(self) -> Q:
        """A reward tells of the verdicts in it, on which the viewer could yet vote blind."""
        judged = Exists(Verdict.objects.filter(grade__submission=OuterRef("pk"), method="llm"))
        seen = Exists(seeing.sighted(self.viewer).filter(submission=OuterRef("pk")))
        return Q(judged, ~seen) & ~Q(author=self.viewer)

    def _matching(self) -> QuerySet[Submission]:
        if not self.is_valid():
            return Submission.objects.none()
        chosen = self.cleaned_data
        latest = Grade.objects.filter(submission=OuterRef("pk"), kind=Grade.Kind.OFFICIAL).order_by("-pk")
        found = Submission.objects.filter(
            **{lookup: chosen[name] for name, lookup in LOOKUPS.items() if chosen[name]}
        ).alias(status=Subquery(latest.values("status")[:1]), reward=Subquery(latest.values("reward")[:1]))
        if not chosen["origin"]:
            found = found.exclude(origin=Origin.DEMO)
        if status := chosen["status"]:
            found = found.filter(Q(status__isnull=True) if status == UNGRADED else Q(status=status))
        return found


class ImportField(forms.ModelChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return f"{obj.pk}: {obj.name}"
