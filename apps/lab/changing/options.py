"""A grader version's options, as a form and as text."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any

from django import forms

from apps.families import FAMILIES
from apps.grading.models import GraderVersion
from apps.lab.changing import diffs
from apps.lab.changing.editors.base import number, seconds_field
from apps.lab.changing.editors.rubric_items import MOST_WEIGHT
from apps.lab.changing.typed import EditForm, TextField
from apps.tasks.models import Family


def _weight(label: str, required: bool = True) -> forms.FloatField:
    return forms.FloatField(label=label, required=required, min_value=0, max_value=MOST_WEIGHT)


FIELDS: dict[str, forms.Field] = {
    "prompt": TextField(
        "Judge prompt",
        rows=14,
        required=True,
        help_text="The system message. What is to be judged follows it in a message of its own.",
    ),
    "model": forms.CharField(label="Judge model", max_length=200),
    "max_tokens": forms.IntegerField(label="Reply limit in tokens", min_value=1, max_value=10**6),
    "reasoning_effort": forms.CharField(
        label="Reasoning effort",
        required=False,
        max_length=32,
        empty_value=None,
        help_text="Empty: not sent.",
    ),
    "evidence_limit": forms.IntegerField(label="Characters of each file", min_value=1, max_value=10**7),
    "rule_seconds": seconds_field("Seconds for each rule"),
    "tier_weights": _weight("Weight of tier", required=False),
    "other_weight": _weight("Weight of any other tier"),
    "content_weights": _weight("Weight of"),
    "reset_paths": forms.BooleanField(
        label="Reset the hidden patch's paths, then apply it strictly", required=False
    ),
}
# What a prompt must ask for, if the grader is to read the reply.
REPLY_WORDS: dict[str, tuple[str, ...]] = {
    Family.GENERAL: ("JSON", "id", "reason", "verdict"),
    Family.MUSIC: ("<score>",),
}


class OptionsForm(EditForm):
    def __init__(self, version: GraderVersion, data: Any = None) -> None:
        flat = list(_flattened(version))
        super().__init__(data, initial={name: value for name, _, value in flat})
        for name, label, _ in flat:
            self.fields[name] = deepcopy(FIELDS[name.partition(".")[0]])
            self.fields[name].label = label
            if name.startswith("tier_weights."):
                self.fields[name].widget.attrs["placeholder"] = "as any other"

    def clean(self) -> None:
        super().clean()
        if "prompt" in self.cleaned_data and not self.cleaned_data["prompt"].strip():
            self.add_error("prompt", "The judge needs a prompt.")
        weights = self.options.get("content_weights")
        if not self.errors and weights and not any(weights.values()):
            self.add_error(None, "Give at least one content check a weight above 0.")

    @property
    def options(self) -> dict[str, Any]:
        options: dict[str, Any] = {}
        for name, value in self.cleaned_data.items():
            option, _, key = name.partition(".")
            if key:
                options.setdefault(option, {}).update({} if value is None else {key: value})
            else:
                options[option] = value
        return options


def whole(version: GraderVersion) -> dict[str, Any]:
    return FAMILIES[version.family].options_type.model_validate(version.options).model_dump(mode="json")


def described(version: GraderVersion) -> dict[str, str]:
    return {label: _text(value) for _, label, value in _flattened(version) if value is not None}


def differences(before: GraderVersion, after: GraderVersion) -> list[diffs.Difference]:
    return diffs.between(described(before), described(after))


def unasked(version: GraderVersion) -> list[str]:
    prompt = whole(version).get("prompt", "").lower()
    return [word for word in REPLY_WORDS.get(version.family, ()) if word.lower() not in prompt]


def _flattened(version: GraderVersion) -> Iterator[tuple[str, str, Any]]:
    """A name, a label and a value for each field. A table of weights has a field for each key."""
    options, usual = whole(version), FAMILIES[version.family].options()
    for name in sorted(options, key=list(FIELDS).index):
        label, value = str(FIELDS[name].label), options[name]
        if isinstance(value, Mapping):
            yield from ((f"{name}.{key}", f"{label} {key}", value.get(key)) for key in usual[name] | value)
        else:
            yield name, label, value


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return value if isinstance(value, str) else number(value)
