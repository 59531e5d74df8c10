"""Where a person can start on the examples."""

from dataclasses import dataclass, field

from apps.accounts.models import User
from apps.grading.models import Grade, Origin
from apps.reviews import disputes, queues, serving
from apps.reviews.models import Item, Queue
from apps.tasks.models import Family


@dataclass
class Start:
    queue: Queue
    left: int  # items for this person to vote on
    disputes: int = 0
    grades: list[tuple[str, int]] = field(default_factory=list)  # a family's name, and a grade's key


def start_for(user: User) -> Start | None:
    """None if there are no examples, their queue is closed, or this person may not see rubrics."""
    queue = queues.of_examples() if user.may_reveal else None
    if queue is None or queue.closed_at:
        return None
    start = Start(queue, serving.left_in([queue], user).get(queue.pk, 0))
    if user.is_lead:
        start.disputes, start.grades = disputes.unsettled(queue).count(), _first_grades()
    return start


def _first_grades() -> list[tuple[str, int]]:
    """Not of an example that still wants votes: whoever has seen its verdicts is no longer asked for them."""
    grades = Grade.objects.filter(
        submission__origin=Origin.DEMO, kind=Grade.Kind.OFFICIAL, status=Grade.Status.GRADED
    )
    done = grades.exclude(submission__review_items__state=Item.State.OPEN)
    first = dict(done.order_by("-pk").values_list("submission__task__family", "pk"))
    return [(family.label, first[family]) for family in Family if family in first]
