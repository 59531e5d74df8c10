"""Which version of its family's grader, and which amendment of its task, an official grade uses."""

from dataclasses import dataclass

from django.db import transaction

from apps.families import FAMILIES
from apps.grading.models import Grade, GraderVersion, Submission
from apps.tasks import amendments
from apps.tasks.models import Amendment


@dataclass(frozen=True)
class Terms:
    """All that a grade depends on besides the submission."""

    version: GraderVersion
    amendment: Amendment | None
    kind: str = Grade.Kind.OFFICIAL


def official(submission: Submission) -> Terms:
    return Terms(current(submission.task.family), amendments.in_force(submission.revision))


def current(family: str) -> GraderVersion:
    """Other options, such as another judge model, are another version."""
    options = FAMILIES[family].options()
    with transaction.atomic():
        versions = list(GraderVersion.objects.filter(family=family).order_by("number"))
        same = next((version for version in versions if version.options == options), None)
        number = versions[-1].number + 1 if versions else 1
        return same or GraderVersion.objects.create(family=family, number=number, options=options)
