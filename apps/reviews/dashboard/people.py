"""Each person's row."""

from collections.abc import Sequence
from dataclasses import dataclass

from apps.accounts.models import Role, User
from apps.reviews.dashboard.attempts import Attempt, Outcome, grouped
from apps.reviews.dashboard.figures import Figures

# The mean of fewer would all but give away the reward of one submission, which the lead may yet review.
LEAST_FOR_A_MEAN = 3


@dataclass(frozen=True)
class Row:
    person: User
    figures: Figures

    @property
    def shows_mean(self) -> bool:
        return self.figures.mean.attempts >= LEAST_FOR_A_MEAN

    @property
    def in_progress(self) -> list[Attempt]:
        return [each for each in self.figures.attempts if each.outcome == Outcome.OPEN]


def rows(attempts: Sequence[Attempt]) -> list[Row]:
    """Everybody who has made an attempt, and the annotators who have yet to."""
    groups = grouped(attempts, lambda each: each.solver)
    return [
        Row(person, Figures(groups[person.pk]))
        for person in User.objects.order_by("username")
        if person.pk in groups or (person.is_active and person.role == Role.ANNOTATOR)
    ]
