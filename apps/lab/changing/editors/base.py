from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import QueryDict

from apps.tasks.models import TaskFolder, TaskRevision

SPARE_ROWS = 5  # new items or files in one save
MOST_SECONDS = 24 * 3600

Changes = dict[str, Any]
Uploads = Mapping[str, Any]


@dataclass(frozen=True)
class Original:
    """A task as one import gave it."""

    revision: TaskRevision
    folder: TaskFolder | None


class Editor(ABC):
    """The forms for one family's tasks, filled in with the original under the changes `start`."""

    template: str
    forms: list[forms.Form]

    def __init__(self, original: Original, start: Changes, data: QueryDict | None, uploads: Uploads) -> None:
        self.original, self.start = original, start

    def is_valid(self) -> bool:
        return all([form.is_valid() for form in self.forms])  # noqa: C419 (each form shows its own errors)

    @abstractmethod
    def changes(self) -> Changes:
        """All that the valid forms make different from the original."""

    @staticmethod
    @abstractmethod
    def described(original: Original, changes: Changes) -> dict[str, str]:
        """Everything that can be edited, as labelled texts to compare."""

    @staticmethod
    def carried(original: Original, changes: Changes) -> Changes:
        """What can be kept, for this original, of changes that were made to another."""
        return changes


def differing(values: Mapping[str, Any], original: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name not in original or value != original[name]}


def without_empty(**parts: Any) -> Changes:
    return {name: part for name, part in parts.items() if part}


class PlainNumber(forms.NumberInput):
    def format_value(self, value: Any) -> str | None:
        return number(value) if isinstance(value, float) else super().format_value(value)


def seconds_field(label: str) -> forms.FloatField:
    return forms.FloatField(label=label, min_value=1, max_value=MOST_SECONDS, widget=PlainNumber)


def number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")
