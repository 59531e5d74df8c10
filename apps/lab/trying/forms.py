"""Choosing what a run takes."""

from dataclasses import replace
from typing import Any

from django import forms

from apps.grading.models import GraderVersion, Origin
from apps.lab.naming import name_of
from apps.lab.trying import planning, scope, tuning
from apps.lab.trying.calls import JUDGED
from apps.tasks.models import Amendment, Family, Task

ORIGIN_WORDS: dict[str, str] = {
    "": "all origins but probes and examples",
    Origin.PROBE: "probes only",
    Origin.DEMO: "examples only",
}


class SampleForm(forms.Form):
    size = forms.IntegerField(
        label="Sample of submissions",
        required=False,
        min_value=1,
        max_value=scope.LIMIT,
        widget=forms.NumberInput({"placeholder": "All"}),
    )
    seed = forms.IntegerField(
        required=False, min_value=0, max_value=10**9, widget=forms.NumberInput({"placeholder": "0"})
    )

    @property
    def sampling(self) -> tuple[int, int]:
        return self.cleaned_data["size"] or scope.LIMIT, self.cleaned_data["seed"] or 0


class RunForm(SampleForm):
    """It names a draft or, for an official regrade, a family or a task."""

    amendment = forms.ModelChoiceField(Amendment.objects.all(), required=False, widget=forms.HiddenInput)
    version = forms.ModelChoiceField(GraderVersion.objects.all(), required=False, widget=forms.HiddenInput)
    family = forms.ChoiceField(choices=Family.choices, required=False, widget=forms.HiddenInput)
    task = forms.ModelChoiceField(
        Task.objects.all(),
        label="Task id",
        required=False,
        widget=forms.TextInput({"placeholder": "Every task of the family", "spellcheck": "false"}),
        error_messages={
            "invalid_choice": "No task has this id. Copy it from the task's page, or leave it empty."
        },
    )
    origin = forms.ChoiceField(required=False, choices=[("", "All real work"), *Origin.choices])
    afresh = forms.BooleanField(required=False)

    def __init__(self, data: Any) -> None:
        super().__init__({name: value.strip() for name, value in data.items()})

    def clean(self) -> None:
        data = self.cleaned_data
        amendment, version, task = data.get("amendment"), data.get("version"), data.get("task")
        if amendment and version:
            raise forms.ValidationError("Run an amendment or a grader version, one at a time.")
        if amendment:
            task = amendment.revision.task
        family = version.family if version else data.get("family") or (task and task.family)
        if not family:
            raise forms.ValidationError("Choose a draft to run: open an amendment or a grader version.")
        if task and task.family != family:
            self.add_error("task", f"That is not a {Family(family).label.lower()} task.")
        self.scope = scope.Scope(family, task, version, amendment, data.get("origin", ""))
        data["afresh"] = data.get("afresh", False) and not self.scope.is_official

    def plan(self) -> planning.Plan:
        """Past the limit, a run takes a sample. The next official regrade takes what is still out of date."""
        terms = self.scope.terms()
        drawn = set(scope.sample(terms, *self.sampling))
        chosen = {id: each for id, each in terms.items() if id in drawn}
        return planning.plan_of(chosen, len(terms), self.cleaned_data["afresh"])

    def examples(self) -> int:
        """How many the run would take if they were asked for."""
        return len(replace(self.scope, origin=Origin.DEMO).terms())

    def words(self, plan: planning.Plan) -> str:
        origin = ORIGIN_WORDS.get(self.scope.origin, f"origin {self.scope.origin}")
        if len(plan.chosen) == plan.matching:
            return origin
        return (
            f"{origin}, a sample of {len(plan.chosen):,} from {plan.matching:,} with seed {self.sampling[1]}"
        )


class VersionField(forms.ModelChoiceField):
    def label_from_instance(self, version: Any) -> str:
        about = version.note[:60] or version.options.get("model", "")
        return f"{version.get_family_display()}, {name_of(version)}: {about}"


class TuneForm(SampleForm):
    version = VersionField(
        GraderVersion.objects.filter(family__in=list(JUDGED)).order_by("family", "-number"),
        label="Grader version",
        empty_label=None,
    )
    times = forms.ChoiceField(
        label="Send each prompt",
        required=False,
        choices=[("2", "Twice, for flips"), ("1", "Once")],
    )

    def plan(self) -> tuning.Plan:
        return tuning.plan_of(self.cleaned_data["version"], self.cleaned_data["times"] != "1", *self.sampling)

    def words(self, plan: tuning.Plan) -> str:
        size, seed = self.sampling
        is_sample = self.cleaned_data["size"] or plan.submissions == size
        return (
            f"a sample of at most {size:,} submissions with seed {seed}" if is_sample else "all decided items"
        )
