"""A session's life: opened cheaply, given an episode, and closed by its client or by silence."""

from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from apps.accounts.models import ApiToken
from apps.api.ors import limits, places
from apps.api.ors.errors import Refusal, Starting
from apps.api.ors.models import Session
from apps.episodes import events, lifecycle
from apps.episodes.errors import WrongState
from apps.episodes.models import Episode, Purpose, State
from apps.episodes.transitions import changing
from apps.grading.models import Origin
from apps.jobs.models import Job
from apps.sandboxes.errors import UnknownEngine
from apps.tasks.exposure import expose
from apps.tasks.models import Exposure, Task

SEEN_STEP = timedelta(seconds=5)
EXPOSURE = "Ran a model through the API"
RESTARTED = "[The sandbox was stopped and has started again. Files are kept, and processes have ended. {}]"


@transaction.atomic
def open_for(token: ApiToken, model_name: str) -> Session:
    if Session.objects.filter(token__user=token.user_id, closed_at=None).count() >= limits.OPEN_SESSIONS:
        raise Refusal(429, f"You have {limits.OPEN_SESSIONS:,} open sessions. Delete those that are done.")
    return Session.objects.create(token=token, model_name=model_name)


def owned(token: ApiToken, session_id: str) -> Session | None:
    """Somebody else's session is like one that does not exist."""
    try:
        key = UUID(session_id)
    except ValueError:
        return None
    return Session.objects.filter(pk=key, token__user=token.user_id).select_related("episode").first()


def find(token: ApiToken, session_id: str) -> Session:
    """An open session. Finding it is a sign of its client's life."""
    if (session := owned(token, session_id)) is None:
        raise Refusal(404, "There is no such session. Open one with /create_session.")
    if session.closed_at:
        raise Refusal(404, why_closed(session))
    if timezone.now() - session.seen_at > SEEN_STEP:
        Session.objects.filter(pk=session.pk).update(seen_at=timezone.now())
    return session


def why_closed(session: Session) -> str:
    if session.episode and session.episode.state == State.EXPIRED:
        return session.episode.reason
    return "This session has ended. Open another with /create_session."


def lock(session: Session) -> None:
    session.refresh_from_db(from_queryset=Session.objects.select_for_update())


def begin(session: Session, task: Task) -> None:
    """The episode has no solver, so that it is nobody's attempt and nobody can type in it."""
    with places.taking_one(session):
        lock(session)
        if session.closed_at:
            raise Refusal(410, why_closed(session))
        if session.episode:
            raise Refusal(400, "This session already has an episode. Open another with /create_session.")
        operator = session.token.user
        # Through the API one can try a task off the clock, and ask its grader as often as one likes.
        if not Exposure.objects.filter(user=operator, task=task, reason=EXPOSURE).exists():
            expose(operator, task, EXPOSURE)
        episode = lifecycle.create(task, Origin.MODEL, None, session.model_name, Purpose.PRACTICE)
        episode.operator = operator
        episode.save(update_fields=["operator"])
        places.require_turn(session, episode)
        events.log(episode, "connected", events.CONSOLE, operator=operator.username, model=session.model_name)
        session.episode = episode
        session.save(update_fields=["episode"])


def episode_of(session: Session) -> Episode:
    if session.episode is None:
        raise Refusal(404, "This session has no episode. Start one with /create.")
    return session.episode


def require_ready(session: Session) -> None:
    """A model cannot press Resume, so its next request starts a stopped sandbox again."""
    session.refresh_from_db(from_queryset=Session.objects.select_related("episode__job"))
    if session.closed_at:
        raise Refusal(410, why_closed(session))
    episode = episode_of(session)
    if episode.state == State.STOPPED and not cannot_start(episode):
        _resume(session, episode)
    if episode.state == State.STARTING:
        raise Starting(f"The sandbox is starting. {episode.job.label if episode.job else ''}".strip())


def cannot_start(episode: Episode) -> bool:
    job = episode.job
    return job is not None and job.kind == "start_episode" and job.state == Job.State.FAILED


def _resume(session: Session, episode: Episode) -> None:
    sandbox = episode.sandbox
    try:
        with places.taking_one(session):
            lifecycle.resume(episode)
            places.require_turn(session, episode)
    except WrongState:  # it has just ended, which the call will say
        return
    except UnknownEngine as error:
        raise Refusal(410, f"This episode cannot go on. {error}") from error
    if sandbox:
        too_full = sandbox.disk_bytes > sandbox.disk_limit
        advice = "It is past its disk limit: delete files." if too_full else "Go on with the task."
        Session.objects.filter(pk=session.pk).update(notice=RESTARTED.format(advice))


def close(session: Session) -> None:
    with transaction.atomic():
        lock(session)
        if session.closed_at is None:
            session.closed_at = timezone.now()
            session.save(update_fields=["closed_at"])
    if session.episode:
        release(session.episode)


def release(episode: Episode) -> None:
    """One that is being graded is left to finish."""
    with changing(episode):
        if episode.is_open and episode.state != State.SUBMITTING:
            lifecycle.give_up(episode)


@transaction.atomic
def expire(session: Session) -> None:
    seen_at = session.seen_at
    lock(session)
    if session.seen_at != seen_at:
        return
    if episode := session.episode:
        with changing(episode):
            if episode.is_open and episode.state != State.SUBMITTING:
                silence = f"{settings.MIMO_API_IDLE_MINUTES:g} minutes"
                lifecycle.lapse(episode, f"The session ended after {silence} of silence. The work is kept.")
    close(session)
