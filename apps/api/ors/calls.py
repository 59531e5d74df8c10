"""A session's queue of calls. It is in the database, so any process can add to it or move it on."""

import json
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from apps.api.ors import limits, rewards, sessions
from apps.api.ors.errors import Fault, Refusal
from apps.api.ors.models import Call, Session
from apps.api.ors.results import Result
from apps.episodes.models import State
from apps.jobs import queue
from apps.jobs.models import Job

RUN = "run_tool"
UNKNOWN = "This session has no call with that task_id."


@transaction.atomic
def admit(session: Session, name: str, arguments: dict[str, Any]) -> Call:
    sessions.lock(session)
    if _open(session.pk).count() >= limits.OPEN_CALLS:
        raise Refusal(429, f"This session has {limits.OPEN_CALLS} calls waiting. Let them finish first.")
    call = Call.objects.create(session=session, request=json.dumps({"name": name, "input": arguments}))
    advance(session.pk)
    return call


def follow(session_id: UUID, key: UUID) -> str | None:
    """The call's result as JSON, once it has one."""
    wanted = Call.objects.filter(session=session_id, key=key).defer("request")
    if (call := wanted.first()) and not call.finished and advance(session_id):
        call = wanted.first()
    if call is None or call.fault:
        raise Fault(call.fault if call else UNKNOWN)
    return call.result if call.finished else None


def advance(session_id: UUID) -> bool:
    """Finish the first open call if its work is over, and start the next. Says whether anything changed.

    A submit waits for its grade here, and so holds no worker.
    """
    if _due(session_id) is None:
        return False
    with transaction.atomic():
        Session.objects.select_for_update().get(pk=session_id)
        while call := _due(session_id):
            try:
                _move(call)
            except Fault as fault:
                _open(session_id).filter(pk=call.pk).update(fault=str(fault), finished=True)
    return True


@transaction.atomic
def finish(call: Call, result: Result) -> None:
    session = Session.objects.select_for_update().get(pk=call.session_id)
    if session.notice and result["ok"]:
        (block,) = result["output"]["blocks"]  # many a harness reads only one
        block["text"] = f"{session.notice}\n{block['text']}"
        Session.objects.filter(pk=session.pk).update(notice="")
    _open(session.pk).filter(pk=call.pk).update(
        result=json.dumps(result, separators=(",", ":")), finished=True
    )


def _open(session_id: UUID) -> QuerySet[Call]:
    return Call.objects.filter(session=session_id, finished=False)


def _due(session_id: UUID) -> Call | None:
    call = _open(session_id).defer("request").select_related("job", "session__episode").first()
    if call is None or call.job is None or call.session.closed_at:
        return call
    is_grading = sessions.episode_of(call.session).state == State.SUBMITTING
    return None if call.job.is_open or is_grading else call


def _move(call: Call) -> None:
    if call.session.closed_at:
        raise Fault(sessions.why_closed(call.session))
    if call.job is None:
        Call.objects.filter(pk=call.pk).update(job=queue.enqueue(RUN, call=call.pk))
    elif call.job.state == Job.State.DONE:
        finish(call, rewards.result_of(sessions.episode_of(call.session)))
    else:
        raise Fault(call.job.error or "The call was cancelled.")
