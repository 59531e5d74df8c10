"""The attempts, votes and settlements behind one task's signals."""

from dataclasses import dataclass

from apps.accounts.models import User
from apps.episodes.models import Episode
from apps.grading.models import Submission
from apps.lab.health import from_attempts, from_reviews
from apps.reviews import seeing
from apps.reviews.models import Settlement, Vote
from apps.tasks.models import Task

MOST = 100  # of each kind, the newest


@dataclass(frozen=True)
class Evidence:
    attempts: list[tuple[from_attempts.Attempt, Episode]]
    votes: list[Vote]
    settlements: list[Settlement]

    @property
    def is_cut(self) -> bool:
        return MOST in (len(self.attempts), len(self.votes), len(self.settlements))


def show(task: Task, viewer: User) -> Evidence:
    """Notes that the viewer has seen these verdicts."""
    attempts = from_attempts.read(viewer, [task.pk])[::-1][:MOST]
    episodes = (
        Episode.objects.select_related("assessment", "accepted")
        .prefetch_related("accepted__grades")
        .in_bulk([attempt.id for attempt in attempts])
    )
    votes = from_reviews.votes_against([task.pk]).select_related("reviewer", "item__verdict")
    blaming = from_reviews.settlements([task.pk]).filter(from_reviews.BLAMING)
    evidence = Evidence(
        [(attempt, episodes[attempt.id]) for attempt in attempts],
        list(votes.order_by("-pk")[:MOST]),
        list(blaming.select_related("lead", "item__verdict").order_by("-pk")[:MOST]),
    )
    shown = [each.accepted_id for each in episodes.values() if each.accepted_id]
    shown += [each.item.submission_id for each in evidence.votes]
    shown += [each.item.submission_id for each in evidence.settlements]
    seeing.note_sightings(viewer, Submission.objects.filter(pk__in=shown))
    return evidence
