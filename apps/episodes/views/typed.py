"""Terminal commands among a page of the timeline's events."""

from bisect import bisect_right
from datetime import UTC, datetime

from django.core.paginator import Page
from django.db.models import Sum

from apps.episodes.models import Episode, Event
from apps.episodes.terminals.commands import CAVEATS, Command, commands_of
from apps.sandboxes.box import MIB

RECORDINGS_LIMIT = 32 * MIB  # they are read for each view of the page
MOST_COMMANDS = 500
TOO_MANY = "Some terminal commands are not shown here. The trajectory has them all."


def with_commands(episode: Episode, page: Page[Event]) -> tuple[list[Event], str]:
    """The page's events and unsaved ones for the commands since, and a note if any are left out."""
    events = list(page)
    recorded = episode.terminals.aggregate(size=Sum("chunks__size"))["size"]
    if not recorded or recorded > RECORDINGS_LIMIT:
        return events, TOO_MANY if recorded else ""
    bounds = [*events, *episode.events.filter(sequence__gt=events[-1].sequence)[:1]]
    times = [event.created_at.timestamp() for event in bounds]
    typed = []
    for command in commands_of(episode):
        if 0 < (place := bisect_right(times, command.began)) <= len(events):
            clock = bounds[place - 1].clock + command.began - times[place - 1]
            typed.append(
                _event(command, min(clock, bounds[place].clock if bounds[place:] else episode.seconds))
            )
    merged = sorted([*events, *typed[:MOST_COMMANDS]], key=lambda event: event.created_at)
    return merged, TOO_MANY if len(typed) > MOST_COMMANDS else ""


def _event(command: Command, clock: float) -> Event:
    text = "\n".join([*(f"[{CAVEATS[name]}]" for name in command.caveats), command.screen + command.output])
    data = {"terminal": command.terminal, "line": command.line, "exit_code": command.exit_code, "text": text}
    at = datetime.fromtimestamp(command.began, UTC)
    return Event(kind="typed", actor=Event.Actor.SOLVER, data=data, clock=clock, created_at=at)
