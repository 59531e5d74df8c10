"""Text that has been through a browser, which rewrites every line end and cannot show a NUL."""

import re
from difflib import SequenceMatcher
from typing import Any

from django import forms
from django.utils.functional import cached_property

from apps.decoding import as_text

LINE_END = re.compile(r"(\r\n|\r|\n)")


def as_shown(text: str) -> str:
    return as_text(LINE_END.sub("\n", text))


def restored(typed: str, original: str) -> str:
    """Untouched lines are the original's, byte for byte. Others end as the line in or before their place."""
    typed, shown = as_shown(typed), as_shown(original)
    if typed == shown:
        return original
    if original == shown:
        return typed
    parts = LINE_END.split(original)
    old, ends, new = parts[::2], parts[1::2] or ["\n"], typed.split("\n")
    lines = []
    for kind, start, stop, first, last in SequenceMatcher(None, shown.split("\n"), new).get_opcodes():
        for offset, line in enumerate(new[first:last]):
            place = max(0, min(start + offset, stop - 1, len(ends) - 1))
            lines.append((old[start + offset] if kind == "equal" else line, ends[place]))
    return "".join(line + end for line, end in lines[:-1]) + lines[-1][0]


class TextField(forms.CharField):
    """With `code`, a file name, the page gives it an editor for that language."""

    def __init__(self, label: str, *, code: str = "", rows: int = 2, **options: Any) -> None:
        attrs = {"rows": rows, **({"data-code": code, "spellcheck": "false"} if code else {})}
        options.setdefault("required", False)
        options.setdefault("widget", forms.Textarea(attrs))
        super().__init__(label=label, strip=False, **options)

    def has_changed(self, initial: Any, data: Any) -> bool:
        return as_shown(initial or "") != as_shown(data or "")


class EditForm(forms.Form):
    """A field that was not edited keeps its stored value exactly, even one that could not be typed in."""

    use_required_attribute = False

    @cached_property
    def changed_data(self) -> list[str]:
        """Django trims a line before it compares, and so takes a stored space at its end for an edit."""
        return [name for name in super().changed_data if self[name].data != self.initial.get(name)]

    def clean(self) -> None:
        for name, field in self.fields.items():
            initial = self.initial.get(name)
            if name in self.initial and name not in self.changed_data:
                self.errors.pop(name, None)
                self.cleaned_data[name] = initial
            elif isinstance(field, TextField) and name in self.cleaned_data:
                self.cleaned_data[name] = restored(self.cleaned_data[name], initial or "")


class NoteForm(forms.Form):
    note = forms.CharField(label="Note", required=False, max_length=500)
    note.widget.attrs |= {"placeholder": "What is changed, and why", "autocomplete": "off"}
