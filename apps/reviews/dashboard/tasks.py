"""The table by task. A reward or a comment is in it only once the viewer has chosen to see it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet

from apps.accounts.models import User
from apps.episodes.models import Assessment
from apps.grading.models import Submission
from apps.reviews import seeing
from apps.reviews.dashboard import attempts
from apps.reviews.dashboard.figures import Figures, Mean
from apps.reviews.models import Batch
from apps.tasks.models import Exposure, Task


@dataclass
class Row:
    id: str
    figures: Figures
    covered: bool  # it has a reward that the viewer has not chosen to see
    task: Task | None = None
    comments: list[Assessment] = field(default_factory=list)

    @property
    def mean(self) -> Mean | None:
        return None if self.covered else self.figures.mean


ORDERS: dict[str, Callable[[Row], Any]] = {
    "task": lambda row: 0,
    "reward": lambda row: row.mean.value if row.mean else float("inf"),
    "time": lambda row: -(row.figures.median_seconds or 0),
    "unfair": lambda row: -row.figures.unfair,
}


def rows(batch: Batch | None, viewer: User, order: str) -> list[Row]:
    groups = attempts.grouped(attempts.read(attempts.episodes_of(batch), viewer), lambda each: each.task)
    seen = set(seeing.sighted(viewer).values_list("submission", flat=True))

    def is_covered(attempt: attempts.Attempt) -> bool:
        return attempt.reward is not None and attempt.solver != viewer.pk and attempt.submission not in seen

    ids = batch.entries.values_list("task", flat=True) if batch else groups
    found = [Row(id, Figures(groups[id]), any(map(is_covered, groups[id]))) for id in sorted(ids)]
    return sorted(found, key=ORDERS[order])


def describe(page: Sequence[Row], batch: Batch | None, viewer: User) -> None:
    """Fetch the tasks and the comments of the rows on one page."""
    tasks = Task.objects.in_bulk(row.id for row in page)
    shown = _comments(batch).exclude(pk__in=unread_comments(batch, viewer))
    comments = defaultdict(list)
    for each in shown.filter(episode__task__in=list(tasks)).select_related("episode").order_by("pk"):
        comments[each.episode.task_id].append(each)
    for row in page:
        row.task, row.comments = tasks[row.id], comments[row.id]


def unread_comments(batch: Batch | None, viewer: User) -> QuerySet[Assessment]:
    """A comment may give a solution away, so reading somebody else's is an exposure."""
    exposed = Exposure.objects.filter(user=viewer).values("task")
    return _comments(batch).exclude(episode__solver=viewer).exclude(episode__task__in=exposed)


def uncover_rewards(batch: Batch | None, viewer: User) -> None:
    accepted = attempts.episodes_of(batch).values("accepted")
    seeing.note_sightings(viewer, Submission.objects.filter(pk__in=accepted))


def uncover_comments(batch: Batch | None, viewer: User) -> None:
    tasks = Task.objects.filter(pk__in=unread_comments(batch, viewer).values("episode__task"))
    seeing.expose_all(viewer, tasks, "Read solvers' comments")


def _comments(batch: Batch | None) -> QuerySet[Assessment]:
    return Assessment.objects.filter(episode__in=attempts.episodes_of(batch)).exclude(comment="")
