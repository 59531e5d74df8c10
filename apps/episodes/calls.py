"""An episode's MCP calls. The systems' own log is the source, since a call can come from any client."""

import json
from collections.abc import Iterable
from contextlib import suppress

from django.db import transaction
from django.db.models import QuerySet

from apps.episodes import events
from apps.episodes.models import Episode, Event
from apps.sandboxes import systems
from apps.sandboxes.errors import Missing
from apps.sandboxes.systems import Call

KIND = "mcp_call"
SUMMARISED_ARGUMENTS = 4000


def logged(episode: Episode) -> QuerySet[Event]:
    return episode.events.filter(kind=KIND)


def collect(episode: Episode) -> None:
    """Bring the episode's log up to date from its running systems."""
    if episode.sandbox and episode.sandbox.folder_id:
        while found := systems.calls_after(episode.sandbox, _last(episode)):
            _add(episode, found)


def await_next(episode: Episode, known: int, wait: float) -> None:
    """Return once the log has a call after number `known`. Another process may have logged it already."""
    if episode.sandbox and (found := systems.calls_after(episode.sandbox, known, wait)):
        _add(episode, found)


def collect_frozen(episode: Episode) -> None:
    if episode.sandbox and episode.sandbox.folder_id:
        with suppress(Missing):
            for call in systems.logged_calls(episode.sandbox, _last(episode)):
                _add(episode, [call])
        # What these have committed is in the snapshot, though they may never end.
        for call in systems.running_calls(episode.sandbox):
            events.log(episode, "mcp_call_frozen", **call)


def take(episode: Episode, call: Call) -> None:
    """Log a call that has just returned, after any that other clients made before it."""
    if call["number"] > _last(episode) + 1:
        collect(episode)
    _add(episode, [call])


def summary(call: Call) -> Call:
    short = len(json.dumps(call["arguments"])) <= SUMMARISED_ARGUMENTS
    kept = {name: value for name, value in call.items() if name != "result"}
    return {**kept, "arguments": call["arguments"] if short else None}


@transaction.atomic
def _add(episode: Episode, found: Iterable[Call]) -> None:
    current = Episode.objects.select_for_update().get(pk=episode.pk)
    last = _last(current)
    for call in found:
        if call["number"] > last:
            events.log(current, KIND, **call)


def _last(episode: Episode) -> int:
    return logged(episode).values_list("data__number", flat=True).last() or 0
