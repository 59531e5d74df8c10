"""Which version of its family's grader, and which amendment of its task, a grade uses."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Max

from apps.accounts.models import User
from apps.families import FAMILIES
from apps.grading.models import Grade, GraderVersion, Submission, VersionPromotion
from apps.tasks import amendments
from apps.tasks.models import Amendment

Preset = GraderVersion.Preset


@dataclass(frozen=True)
class Terms:
    """All that a grade depends on besides the submission."""

    version: GraderVersion
    amendment: Amendment | None
    kind: str = Grade.Kind.OFFICIAL

    @property
    def changes(self) -> dict[str, Any]:
        return amendments.changes_of(self.amendment)


def official(submission: Submission) -> Terms:
    return Terms(current(submission.task.family), amendments.in_force(submission.revision, submission.folder))


def draft_terms(
    submission: Submission, *, version: GraderVersion | None = None, amendment: Amendment | None = None
) -> Terms:
    """What is not given is as in force. Raises ValueError for a draft that is not about the submission."""
    if version and version.family != submission.task.family:
        raise ValueError(f"{version} does not grade {submission.task_id}.")
    if amendment and not applies(amendment, submission):
        raise ValueError(f"{amendment} is about another import of the task than the submission is.")
    terms = official(submission)
    return Terms(version or terms.version, amendment or terms.amendment, Grade.Kind.DRAFT)


def applies(amendment: Amendment, submission: Submission) -> bool:
    if amendment.revision_id != submission.revision_id:
        return False
    return submission.folder is None or amendments.fits(amendment.changes, submission.folder)


def terms_of(grade: Grade) -> Terms:
    return Terms(grade.grader_version, grade.amendment, grade.kind)


def current(family: str) -> GraderVersion:
    """A promoted version names its own judge model, so the server's setting counts only without one."""
    return promoted(family) or default(family)


def promoted(family: str) -> GraderVersion | None:
    latest = VersionPromotion.objects.filter(family=family).select_related("version").last()
    return latest.version if latest else None


def default(family: str) -> GraderVersion:
    """As this server is set up. Other options, such as another judge model, are another version."""
    return _preset(family, Preset.DEFAULT, FAMILIES[family].options())


def upstream(family: str) -> GraderVersion | None:
    """The default with Xiaomi's differences, where the family has any."""
    support = FAMILIES[family]
    if not support.upstream:
        return None
    return _preset(family, Preset.UPSTREAM, default(family).options | dict(support.upstream))


def draft(
    family: str,
    options: Mapping[str, Any],
    author: User | None,
    note: str = "",
    parent: GraderVersion | None = None,
) -> GraderVersion:
    """Options that are not given are the default's. Raises ValueError for ones that the grader refuses."""
    support = FAMILIES[family]
    whole = support.options_type.model_validate(support.options() | dict(options)).model_dump(mode="json")
    parent = parent or current(family)
    while not (version := _numbered(family, options=whole, author=author, note=note, parent=parent)):
        pass
    return version


def promote(family: str, version: GraderVersion | None, author: User | None, note: str = "") -> None:
    """With no version, or the default one, the family follows the server's settings again."""
    assert version is None or version.family == family
    chosen = None if version == default(family) else version
    VersionPromotion.objects.create(family=family, version=chosen, author=author, note=note)


def _preset(family: str, preset: str, options: dict[str, Any]) -> GraderVersion:
    while True:
        known = GraderVersion.objects.filter(family=family, preset=preset).order_by("number")
        same = next((version for version in known if version.options == options), None)
        if version := same or _numbered(family, preset=preset, options=options):
            return version


def _numbered(family: str, **fields: Any) -> GraderVersion | None:
    """Nothing if another process took the number first."""
    versions = GraderVersion.objects.filter(family=family)
    number = (versions.aggregate(last=Max("number"))["last"] or 0) + 1
    try:
        with transaction.atomic():
            return GraderVersion.objects.create(family=family, number=number, **fields)
    except IntegrityError:
        if versions.filter(number=number).exists():
            return None
        raise
