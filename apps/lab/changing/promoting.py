"""Putting a draft in force, and what follows from that."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from apps.accounts.models import User
from apps.grading import versions
from apps.grading.models import UNREAL, Grade, GraderVersion, Origin, Submission, VersionPromotion
from apps.lab.changing import drafts
from apps.lab.changing.editors.base import Original
from apps.reviews import retiring
from apps.tasks import amendments
from apps.tasks.models import Amendment, TaskRevision


class Overtaken(Exception):
    """Something else was promoted after the confirmation was shown."""


@dataclass(frozen=True)
class Consequences:
    submissions: int  # whose grades stay as they are
    tried: bool
    stale_votes: int = 0
    returning_votes: int = 0


def mark_of(row: Amendment | GraderVersion | None) -> str:
    return str(row.pk) if row else "import"


@transaction.atomic
def promote_amendment(
    original: Original, amendment: Amendment | None, author: User, note: str, seen: str | None
) -> None:
    """`seen` is the mark of what the confirmation showed as in force."""
    revision = TaskRevision.objects.select_for_update().get(pk=original.revision.pk)
    current = drafts.in_force(Original(revision, original.folder))
    if current == amendment:
        return
    if seen not in (None, mark_of(current)):
        raise Overtaken
    if not note and (amendment is None or amendment.promotions.exists()):
        note = f"Went back to {str(amendment or 'the task as imported').lower()}."
    amendments.promote(revision, amendment, author, note)


@transaction.atomic
def promote_version(version: GraderVersion, author: User, note: str, seen: str | None) -> None:
    GraderVersion.objects.select_for_update().filter(family=version.family).earliest("number")
    current = versions.current(version.family)
    if current == version:
        return
    if seen not in (None, mark_of(current)):
        raise Overtaken
    if not note and was_in_force(version):
        note = f"Went back to version {version.number}."
    versions.promote(version.family, version, author, note)


def was_in_force(version: GraderVersion) -> bool:
    return version.promotions.exists() or version == versions.default(version.family)


def earlier_amendment(original: Original) -> Amendment | None:
    """What was in force before what is now."""
    promotions = original.revision.promotions.select_related("amendment").order_by("-pk")
    states = [each.amendment for each in promotions]
    ours = [each for each in states if each is None or drafts.belongs(each, original)]
    return next((each for each in ours if each != ours[0]), None)


def earlier_version(family: str) -> GraderVersion | None:
    current, default = versions.current(family), versions.default(family)
    promotions = VersionPromotion.objects.filter(family=family).select_related("version").order_by("-pk")
    states = [*(each.version or default for each in promotions), default]
    return next((each for each in states if each != current), None)


def of_amendment(original: Original, amendment: Amendment | None) -> Consequences:
    work = Submission.objects.filter(revision=original.revision).exclude(origin__in=UNREAL)
    tried = amendment is None or _is_tried(amendment.grades.all(), work)
    stale, returning = retiring.votes_at_stake(original.revision, original.folder, amendment)
    return Consequences(work.count(), tried, stale, returning)


def of_version(version: GraderVersion) -> Consequences:
    work = Submission.objects.filter(task__family=version.family).exclude(origin__in=UNREAL)
    return Consequences(work.count(), _is_tried(Grade.objects.filter(grader_version=version), work))


def _is_tried(grades: QuerySet[Grade], work: QuerySet[Submission]) -> bool:
    """The examples are no trial of a change to real work."""
    return (grades.exclude(submission__origin=Origin.DEMO) if work.exists() else grades).exists()
