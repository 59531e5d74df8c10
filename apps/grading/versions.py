"""Which version of its family's grader an official grade uses."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db import transaction

from apps.grading.graders.rubric.options import RubricOptions
from apps.grading.models import GraderVersion
from apps.tasks.models import Family

DEFAULT_OPTIONS: dict[str, Callable[[], dict[str, Any]]] = {
    Family.GENERAL: lambda: RubricOptions(model=settings.MIMO_JUDGE_MODEL).model_dump(mode="json"),
}


def current(family: str) -> GraderVersion:
    """Other options, such as another judge model, are another version."""
    options = DEFAULT_OPTIONS.get(family, dict)()
    with transaction.atomic():
        versions = list(GraderVersion.objects.filter(family=family).order_by("number"))
        same = next((version for version in versions if version.options == options), None)
        number = versions[-1].number + 1 if versions else 1
        return same or GraderVersion.objects.create(family=family, number=number, options=options)
