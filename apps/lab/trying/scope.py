"""Which stored submissions a run takes, and under which terms."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from uuid import UUID

from django.db.models import Exists, OuterRef, Prefetch, QuerySet, prefetch_related_objects

from apps.batching import batched
from apps.grading import versions
from apps.grading.models import UNREAL, Grade, GraderVersion, Submission
from apps.grading.versions import Terms
from apps.reviews.dashboard.attempts import official
from apps.tasks import amendments
from apps.tasks.models import Amendment, Promotion, Task, TaskFolder, TaskRevision

LIMIT = 5000  # submissions in one run
AT_ONCE = 250


@dataclass(frozen=True)
class Scope:
    """With no draft, it is the submissions whose official grade is out of date."""

    family: str
    task: Task | None = None
    version: GraderVersion | None = None
    amendment: Amendment | None = None
    origin: str = ""  # blank for all but probes and examples

    @property
    def is_official(self) -> bool:
        return not (self.version or self.amendment)

    def terms(self) -> dict[UUID, Terms]:
        """For each submission that it takes, oldest first."""
        version = self.version or versions.current(self.family)
        kind = Grade.Kind.OFFICIAL if self.is_official else Grade.Kind.DRAFT
        submissions = self._submissions()
        promotions = Promotion.objects.filter(revision__in=submissions.values("revision"))
        amended = set(promotions.values_list("revision", flat=True))

        @cache
        def terms_for(revision: str, folder_id: str | None) -> Terms | None:
            if not self.amendment and revision not in amended:
                return Terms(version, None, kind)
            folder = TaskFolder.objects.get(pk=folder_id) if folder_id else None
            if not self.amendment:
                return Terms(
                    version, amendments.in_force(TaskRevision.objects.get(pk=revision), folder), kind
                )
            fits = folder is None or amendments.fits(self.amendment.changes, folder)
            return Terms(version, self.amendment, kind) if fits else None

        latest = (official("grader_version", "pk"), official("amendment", "pk"))
        rows = submissions.order_by("created_at", "pk").values_list("pk", "revision", "folder", *latest)
        return {
            pk: terms
            for pk, revision, folder, *graded in rows
            if (terms := terms_for(revision, folder))
            and not (self.is_official and tuple(graded) == key_of(terms))
        }

    def _submissions(self) -> QuerySet[Submission]:
        grades = Grade.objects.filter(submission=OuterRef("pk"), kind=Grade.Kind.OFFICIAL)
        if self.is_official:  # what was only ever refused is no episode's result, and must not become one
            grades = grades.exclude(status=Grade.Status.REJECTED)
        found = Submission.objects.filter(Exists(grades), task__family=self.family)
        if self.task:
            found = found.filter(task=self.task)
        if self.amendment:
            found = found.filter(revision=self.amendment.revision_id)
        return found.filter(origin=self.origin) if self.origin else found.exclude(origin__in=UNREAL)


def key_of(terms: Terms) -> tuple[int, int | None]:
    return terms.version.pk, terms.amendment.pk if terms.amendment else None


def is_under(grade: Grade, terms: Terms) -> bool:
    return (grade.grader_version_id, grade.amendment_id) == key_of(terms)


def sample(ids: Iterable[UUID], size: int, seed: int) -> list[UUID]:
    """By hash, so that a larger sample holds the smaller, and new submissions displace few of the old."""
    return sorted(ids, key=lambda id: hashlib.sha256(f"{seed}:{id}".encode()).digest())[:size]


def loaded(chosen: Mapping[UUID, Terms]) -> Iterator[tuple[Submission, Terms]]:
    """With all that counting their judge calls needs, a few at a time."""
    ids = list(chosen)
    for some in batched(ids, AT_ONCE):
        found = list(Submission.objects.filter(pk__in=some))
        grades = Prefetch("grades", Grade.objects.defer("breakdown"))
        prefetch_related_objects(found, "task", "revision", "folder", grades, "grades__verdicts")
        prefetch_related_objects(found, "grades__grader_version", "grades__amendment", "grades__job")
        yield from ((submission, chosen[submission.pk]) for submission in found)
