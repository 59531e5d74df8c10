"""The attempts at a task that are compared, each in its group. Probes and examples are none."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.urls import reverse

from apps.accounts.models import User
from apps.episodes import baselines
from apps.episodes.models import Episode, Purpose, State
from apps.grading.models import Grade, Origin, Submission
from apps.reviews import seeing
from apps.tasks.models import Task

BASELINES, OTHER_PEOPLE, EXPLOITS = "Human baselines", "Other human attempts", "Human exploits"
KINDS = ("baseline", "human", "exploit", Origin.MODEL, Origin.IMPORT)  # in the order of the columns
_TRIED = Q(origin__in=[Origin.HUMAN, Origin.MODEL], debugged=None)


@dataclass(frozen=True)
class Attempt:
    kind: str
    author: str
    at: datetime
    submission: Submission | None
    url: str
    ending: str = ""  # of one that has no submission
    note: str = ""  # why it is no baseline

    @cached_property
    def grade(self) -> Grade | None:
        return self.submission.grade if self.submission else None

    @property
    def group(self) -> str:
        people = {"baseline": BASELINES, "human": OTHER_PEOPLE, "exploit": EXPLOITS}
        return people.get(self.kind, self.author)

    @property
    def answer_only(self) -> bool:
        """Knowledge work that came without its documents and systems."""
        submission = self.submission
        return bool(submission and submission.folder_id and self.kind == Origin.IMPORT)


def submissions(task: Task) -> QuerySet[Submission]:
    """One that was refused, and so let its episode go on, is not an attempt of its own."""
    accepted = Exists(Episode.objects.filter(_TRIED, accepted=OuterRef("pk")))
    alone = ~Exists(Episode.objects.filter(submissions=OuterRef("pk")))
    return task.submissions.filter(
        Q(accepted) | Q(origin=Origin.IMPORT) | Q(alone, origin__in=[Origin.HUMAN, Origin.MODEL])
    )


def read(task: Task, viewer: User) -> tuple[list[Attempt], int]:
    """Those that the viewer has chosen to see, and the number of the others."""
    grades = Grade.objects.exclude(kind=Grade.Kind.DRAFT).select_related("grader_version", "amendment")
    lean = grades.defer("breakdown", "grader_version__options", "amendment__changes")
    every = list(submissions(task).defer("answer").prefetch_related(Prefetch("grades", lean)))
    seen = set(seeing.sighted(viewer).filter(submission__task=task).values_list("submission", flat=True))
    shown = [each for each in every if each.pk in seen or each.author_id == viewer.pk]
    episodes = list(
        task.episodes.filter(_TRIED | Q(imported__isnull=False), ended_at__isnull=False)
        .exclude(state=State.FAILED)
        .defer("answer", "notes")
        .annotate(objection=baselines.objection())
        .exclude(objection="never_began")
    )
    by_submission = {episode.accepted_id: episode for episode in episodes}
    found = [_attempt(each, by_submission.get(each.pk)) for each in shown]
    found += [_attempt(episode, episode) for episode in episodes if episode.accepted_id is None]
    found.sort(key=lambda each: (KINDS.index(each.kind), each.author.casefold(), each.author, each.at))
    return found, len(every) - len(shown)


def _attempt(work: Submission | Episode, episode: Episode | None) -> Attempt:
    kind, note = work.origin, ""
    if work.origin == Origin.HUMAN:
        objection = getattr(episode, "objection", "other_purpose")
        note = baselines.OBJECTIONS.get(objection, "")
        kind = (
            "exploit" if episode and episode.purpose == Purpose.EXPLOIT else "human" if note else "baseline"
        )
    if isinstance(work, Submission):
        url = reverse("api:submission", args=[work.pk])
        return Attempt(kind, work.author_name, work.created_at, work, url, note=note)
    if work.origin == Origin.IMPORT:
        url = reverse("api:trajectory", args=[work.pk])
        return Attempt(kind, work.solver_name, work.created_at, None, url, "Not graded")
    return Attempt(kind, work.solver_name, work.created_at, None, "", work.get_state_display(), note)
