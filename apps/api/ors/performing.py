"""Running one call, at most once."""

import json
from contextlib import suppress
from typing import Any

from django.db import transaction
from pydantic import ValidationError

from apps.api.ors import results, sessions, toolsets
from apps.api.ors.errors import Fault
from apps.api.ors.models import Call
from apps.api.ors.results import Result
from apps.api.ors.tools import McpCall, Submit, Tool
from apps.decoding import as_text
from apps.episodes import events
from apps.episodes.errors import WrongState
from apps.episodes.models import Episode, State
from apps.jobs.errors import Failure
from apps.sandboxes.errors import Missing, NoEngine, NotRunning

INTERRUPTED = "The server restarted during this call. It may have taken effect, and was not run again."
NOT_RUNNING = "The sandbox was not running. Make the call again."
QUOTED = 2000


def perform(call: Call) -> Result | None:
    """None if the result is a grade, which is still to come."""
    episode, request = sessions.episode_of(call.session), json.loads(call.request)
    offered = toolsets.of_family(episode.task.family)
    name, arguments = request["name"], request["input"]
    if call.begun:
        return None if name == Submit.name else _failed(episode, INTERRUPTED, request)
    if sessions.cannot_start(episode):
        raise Fault(episode.reason)
    if not episode.is_open:
        return results.invalid("episode_finished", "The episode is over. Open another session.")
    if name not in offered:
        text = f"{name[:100]!r} is not a valid tool. This task has {', '.join(offered)}."
        _log(episode, text, request)
        return results.invalid("not_found", text)
    try:
        tool = _read(offered[name], arguments)
    except ValueError as error:
        text = f"Tool input validation error: {error}"[:QUOTED]
        _log(episode, text, request)
        return results.invalid("input_validation", text)
    try:
        return _run(call, tool, episode)
    except (WrongState, NotRunning):
        return results.failure(NOT_RUNNING)
    except (NoEngine, Missing) as error:
        raise Fault(str(error)) from error
    except Failure as failure:
        if isinstance(tool, McpCall | Submit):  # the others log their own failures
            return _failed(episode, str(failure), request)
        return results.failure(str(failure))


def _run(call: Call, tool: Tool, episode: Episode) -> Result | None:
    if not isinstance(tool, Submit):
        _begin(call)
        return tool.run(episode)
    with transaction.atomic():  # so that a submit that has begun has also been made
        _begin(call)
        tool.run(episode)
    return None


def _begin(call: Call) -> None:
    if not Call.objects.filter(pk=call.pk, begun=False, finished=False).update(begun=True):
        raise Failure(INTERRUPTED)


def _read(tool: type[Tool], arguments: dict[str, Any]) -> Tool:
    with suppress(UnicodeEncodeError):
        json.dumps(arguments, ensure_ascii=False).encode()
        try:
            return tool.model_validate(arguments)
        except ValidationError as error:
            raise ValueError(problems(error)) from None
    raise ValueError("the input holds half of a character, which UTF-8 cannot store.")


def problems(error: ValidationError) -> str:
    """Without the input, which could hold a key."""
    return "; ".join(f"{'.'.join(map(str, each['loc'])) or 'body'}: {each['msg']}" for each in error.errors())


def _failed(episode: Episode, reason: str, request: dict[str, Any]) -> Result:
    _log(episode, reason, request)
    return results.failure(reason)


def _log(episode: Episode, reason: str, request: dict[str, Any]) -> None:
    if episode.state == State.ACTIVE:
        reason = as_text(reason)[:QUOTED]
        events.log(episode, "call_failed", reason=reason, text=json.dumps(request)[:QUOTED])
