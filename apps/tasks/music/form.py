"""The constraints as a form. It says what was edited; the caller promotes that or keeps it as a draft."""

import re
from collections.abc import Callable
from typing import Any

from django import forms

from apps.tasks.music import values
from apps.tasks.music.checklist import QUALIFIERS
from apps.tasks.music.constraints import Constraints
from apps.tasks.music.styles import STYLES


class WrittenField(forms.CharField):
    def __init__(self, label: str, read: Callable[[str], Any], example: str, joiner: str = "") -> None:
        super().__init__(label=label, required=False, max_length=300, empty_value=None)
        self.widget.attrs |= {"placeholder": f"such as {example}", "autocomplete": "off"}
        self.read, self.joiner = read, joiner

    def prepare_value(self, value: Any) -> Any:
        return self.joiner.join(value) if isinstance(value, tuple) else value

    def clean(self, value: Any) -> Any:
        try:
            return (text := super().clean(value)) and self.read(text)
        except values.Invalid as invalid:
            raise forms.ValidationError(str(invalid)) from None


def _count(label: str, field: str) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, min_value=1, max_value=values.MOST[field])


def _yes_or_no(label: str, yes: str, no: str) -> forms.TypedChoiceField:
    choices = [("", "Unknown"), ("True", yes), ("False", no)]
    return forms.TypedChoiceField(
        label=label, required=False, choices=choices, coerce=lambda text: text == "True", empty_value=None
    )


class ConstraintsForm(forms.Form):
    """An empty field is an unknown value, whose check does not apply."""

    key = WrittenField("Key", values.key, "Eb major")
    bpm = _count("Tempo in BPM", "bpm")
    meter = WrittenField("Meter", values.meter, "6/8")
    voices = _count("Voices", "voices")
    bars = _count("Bars", "bars")
    bars_approximate = _yes_or_no("The bar count is", "Approximate (±5%)", "Exact (±1)")
    dynamics = WrittenField("Dynamics", values.dynamics, "p mf p", " ")
    no_ornaments = _yes_or_no("Ornament symbols", "Forbidden", "Allowed")
    opening_bars = _count("Opening bars", "opening_bars")
    opening = forms.TypedChoiceField(
        label="Opens with",
        required=False,
        choices=[("", "Unknown"), ("accompaniment", "Accompaniment"), ("alone", "One instrument")],
        empty_value=None,
    )
    opening_instrument = WrittenField("Opening instrument", values.instrument, "fiddle")
    instruments = WrittenField(
        "Instruments", lambda text: values.instruments(re.split("[,，、;；]", text)), "flute, piano", ", "
    )
    texture = WrittenField(
        "Texture", lambda text: " ".join(text.split()), "a sixteenth-note marimba ostinato"
    )
    note = forms.CharField(label="Why (optional)", required=False, max_length=500)

    textures = sorted({style.texture for style in STYLES.values()}, key=str.lower)

    def __init__(self, shown: Constraints, data: Any = None, **options: Any) -> None:
        super().__init__(data, initial=shown.model_dump(), **options)
        self.shown = shown
        self.fields["texture"].widget.attrs["list"] = "textures"

    @property
    def edits(self) -> dict[str, Any]:
        """The values that differ from those shown. A field that was not sent is left alone."""
        sent = (field for field in values.FIELDS if self.add_prefix(field) in self.data)
        cleaned = {field: self.cleaned_data[field] for field in sent if field in self.cleaned_data}
        return {field: value for field, value in cleaned.items() if value != getattr(self.shown, field)}

    def clean(self) -> None:
        # What was read from a brief may be something that a person could not enter. It can stay.
        for name in [name for name in self.errors if name in values.FIELDS]:
            if self[name].data == str(self.fields[name].prepare_value(self.initial[name])):
                del self.errors[name]
        edits = self.edits
        result = self.shown.model_copy(update=edits)
        problems = values.conflicts(result)
        for field, qualifiers in QUALIFIERS.items():
            if getattr(result, field) is None and any(edits.get(name) is not None for name in qualifiers):
                problems[field] = "Give the number of bars too."
        if edits.get("opening_instrument") and result.opening != "alone":
            problems["opening_instrument"] = "This applies only if the piece opens with one instrument."
        for field, problem in problems.items():
            if field not in self.errors:
                self.add_error(field, problem)
