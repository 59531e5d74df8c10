"""What the Next button does."""

from django.db import transaction
from django.db.models import Q, QuerySet

from apps.accounts.models import User
from apps.episodes import assessing, lifecycle
from apps.episodes.models import Episode, Purpose
from apps.families import FAMILIES
from apps.jobs import queue
from apps.jobs.errors import Failure
from apps.jobs.models import Job
from apps.reviews.batches import claims, offering
from apps.reviews.models import Batch, BatchTask, Claim
from apps.sandboxes.engine import connection
from apps.sandboxes.errors import NoEngine, SandboxesFull

SANDBOXED = Q(task__family__in=[name for name, family in FAMILIES.items() if family.set_up])


class NothingLeft(Failure):
    """The batch has no task for this person."""


def next_episode(batch: Batch, user: User) -> Episode:
    """The episode that awaits their assessment, or else their open one, or else a new one."""
    # Asked before the locks are taken, as the engine may be slow to answer.
    problem = connection.problem() if batch.entries.filter(SANDBOXED).exists() else ""
    with transaction.atomic():
        # The person's lock makes one claim of many clicks, in whichever batches. The batch's keeps quotas.
        user.refresh_from_db(from_queryset=User.objects.select_for_update())
        claims.settle(batch)
        if episode := assessing.awaited_from(user).first() or _open_episode(batch, user):
            return episode
        mine = Claim.objects.filter(entry__batch=batch, user=user)
        free = offering.free(batch, user)
        entry = free.filter(pk__in=mine.values("following")).first() or free.first()
        if batch.closed_at or entry is None:
            raise NothingLeft(offering.why_empty(batch, offering.tally(batch, user)))
        try:
            claim = _claim(entry, user, problem)
        except (NoEngine, SandboxesFull):
            if (entry := free.exclude(SANDBOXED).first()) is None:
                raise
            claim = _claim(entry, user, problem)
        mine.update(following=None)
        _look_ahead(claim, free)
        assert claim.episode is not None
        return claim.episode


def _open_episode(batch: Batch, user: User) -> Episode | None:
    unfinished = user.claims.filter(entry__batch=batch, episode__isnull=False, episode__ended_at=None)
    if held := unfinished.filter(released_at=None).first():
        return held.episode
    for claim in unfinished.filter(reason=claims.EXPIRED, episode__exposed=False):
        if claim.episode and claims.reinstate(claim, batch):
            lifecycle.keep_alive(claim.episode)
            return claim.episode
    return None


@transaction.atomic
def _claim(entry: BatchTask, user: User, problem: str) -> Claim:
    if problem and FAMILIES[entry.task.family].set_up:
        raise NoEngine(problem)
    episode = lifecycle.start(entry.task, user, Purpose.BASELINE)
    episode.asks_assessment = True
    episode.time_limit = entry.batch.time_limit and entry.batch.time_limit * 60
    episode.save(update_fields=["asks_assessment", "time_limit"])
    return Claim.objects.create(entry=entry, user=user, episode=episode)


def _look_ahead(claim: Claim, free: QuerySet[BatchTask]) -> None:
    claim.following = following = free.first()
    claim.save(update_fields=["following"])
    if following and FAMILIES[following.task.family].set_up:
        under_way = Job.objects.filter(kind="prepare_task", state__in=Job.OPEN)
        if not under_way.filter(arguments__task=following.task_id).exists():
            queue.enqueue("prepare_task", task=following.task_id)
