"""Noting what somebody is about to see of many submissions or tasks at once."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from apps.accounts.models import User
from apps.batching import batched
from apps.episodes.models import Episode
from apps.grading.models import Submission, Verdict
from apps.reviews.models import Sighting
from apps.tasks.exposure import expose
from apps.tasks.models import Exposure, Task

AT_ONCE = 2000


def sighted(user: User) -> QuerySet[Sighting]:
    """The sightings of whole submissions."""
    return Sighting.objects.filter(user=user, item_id="")


def _unseen(user: User, submissions: QuerySet[Submission]) -> QuerySet[Submission]:
    return submissions.exclude(author=user).exclude(Exists(sighted(user).filter(submission=OuterRef("pk"))))


def still_blind(user: User, submissions: QuerySet[Submission]) -> QuerySet[Submission]:
    """Those whose rewards would tell them of a judge's verdicts that they have not seen."""
    given = Verdict.objects.filter(grade__submission=OuterRef("pk"), method="llm", score__isnull=False)
    return _unseen(user, submissions).filter(Exists(given))


def note_rewards(user: User, submissions: QuerySet[Submission]) -> None:
    """For a page that shows their rewards and no verdict."""
    note_sightings(user, still_blind(user, submissions))


def note_sightings(user: User, submissions: QuerySet[Submission]) -> None:
    ids = list(_unseen(user, submissions).values_list("pk", flat=True))
    for some in batched(ids, AT_ONCE):
        Sighting.objects.bulk_create(Sighting(user=user, submission_id=each) for each in some)


@transaction.atomic
def expose_all(user: User, tasks: QuerySet[Task], reason: str) -> None:
    """The same reason is logged once for each task."""
    User.objects.select_for_update().get(pk=user.pk)
    # `expose` also marks an open episode. The other tasks need only their row.
    for task in tasks.filter(
        pk__in=Episode.objects.filter(solver=user, ended_at=None, exposed=False).values("task")
    ):
        expose(user, task, reason)
    unlogged = tasks.exclude(Exists(Exposure.objects.filter(user=user, reason=reason, task=OuterRef("pk"))))
    rows = [
        Exposure(user=user, task_id=each, reason=reason) for each in unlogged.values_list("pk", flat=True)
    ]
    Exposure.objects.bulk_create(rows, batch_size=AT_ONCE)
