"""A reviewer's next steps. They are the same whatever the judge's verdicts were; a lead's are not."""

from collections.abc import Iterator

from django.urls import reverse

from apps.accounts.models import User
from apps.grading.models import UNREAL
from apps.home.steps import SHOWN, Step
from apps.plurals import counted
from apps.reviews import disputes, queues, serving
from apps.reviews.models import Queue, Vote


def steps(user: User) -> Iterator[Step]:
    open_queues = list(
        Queue.objects.filter(closed_at=None).exclude(selection=Queue.Selection.EXAMPLES).order_by("-pk")
    )
    left = serving.left_in(open_queues, user)
    for queue in [queue for queue in open_queues if queue.pk in left][:SHOWN]:
        detail = f"A queue with {counted(left[queue.pk], 'item')} left for you."
        yield Step(queue.name, detail, "Open", queue.get_absolute_url())
    waiting = queues.awaiting().exclude(grade__submission__author=user)
    waiting = waiting.exclude(grade__submission__origin__in=UNREAL)
    if count := waiting.values("grade__submission").distinct().count():
        title = f"{counted(count, 'submission')} without a verdict"
        detail = "No judge has decided them. Your votes complete their grades."
        yield Step(title, detail, "See them", f"{reverse('reviews:list')}#waiting")
    if user.is_lead:
        yield from _of_a_lead(has_work=bool(left))


def _of_a_lead(has_work: bool) -> Iterator[Step]:
    if count := disputes.unsettled().count():
        detail = "People differ from each other or from the judge."
        yield Step(counted(count, "disagreement"), detail, "Settle", reverse("reviews:disputes"))
    decided = queues.judged().exclude(score=None).exclude(grade__submission__origin__in=UNREAL)
    if not has_work and decided.exists():
        detail = "Draw a random sample of its verdicts for people to decide blind."
        yield Step("Check the judge", detail, "New queue", reverse("reviews:new"))
    if Vote.objects.exclude(item__submission__origin__in=UNREAL).exists():
        detail = "How often it agrees with people, and where it does not."
        yield Step("See how far the judge can be trusted", detail, "Read", reverse("agreement:overview"))
