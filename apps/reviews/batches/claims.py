"""Which claims hold a place. Every change is made under the batch's lock, so no task passes its quota."""

from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from apps.episodes.baselines import BEGUN
from apps.episodes.models import Episode, State
from apps.reviews.models import Batch, Claim

NOT_STARTED = "The episode did not start."
EXPOSED = "Its solver saw hidden material."
EXPIRED = "The claim expired."

NEVER_BEGAN = ~BEGUN & Q(ended_at__isnull=False)  # failed, or cancelled before the task was shown


def lock(batch: Batch) -> None:
    batch.refresh_from_db(from_queryset=Batch.objects.select_for_update())


@transaction.atomic
def settle(batch: Batch) -> None:
    """Free the places that will give no baseline, after giving back those that their solvers returned to."""
    lock(batch)
    claims = Claim.objects.filter(entry__batch=batch)
    for reason, condition in _releases().items():
        claims.filter(condition, released_at=None).update(released_at=timezone.now(), reason=reason)
    for claim in claims.filter(_returned()).order_by("episode__active_at"):
        reinstate(claim, batch)


def reinstate(claim: Claim, batch: Batch) -> bool:
    """Under the batch's lock. An expired claim gets its place back only if nobody else has taken it."""
    if claim.entry.claims.filter(released_at=None).count() >= batch.attempts:
        return False
    claim.released_at, claim.reason = None, ""
    claim.save(update_fields=["released_at", "reason"])
    return True


def settle_all() -> None:
    _settle_batches_of(Claim.objects.all())


def follow(episode_id: UUID) -> None:
    if (claims := Claim.objects.filter(episode=episode_id)).exists():  # the whole question is slow to build
        _settle_batches_of(claims)


def _settle_batches_of(claims: QuerySet[Claim]) -> None:
    due = Q(released_at=None) & Q(*_releases().values(), _connector=Q.OR) | _returned()
    for batch in Batch.objects.filter(pk__in=claims.filter(due).values("entry__batch")):
        settle(batch)


def _releases() -> dict[str, Q]:
    never_began = Exists(Episode.objects.filter(NEVER_BEGAN, pk=OuterRef("episode")))
    return {NOT_STARTED: Q(never_began), EXPOSED: Q(episode__exposed=True), EXPIRED: _abandoned()}


def _abandoned() -> Q:
    if settings.MIMO_CLAIM_HOURS <= 0:
        return Q(pk__in=[])
    cutoff = timezone.now() - timedelta(hours=settings.MIMO_CLAIM_HOURS)
    waiting = (State.ACTIVE, State.PAUSED, State.STOPPED)
    return Q(episode__state__in=waiting, episode__active_at__lt=cutoff)


def _returned() -> Q:
    came_back = Q(reason=EXPIRED, episode__active_at__gt=F("released_at"))
    return came_back & ~Q(*_releases().values(), _connector=Q.OR)
