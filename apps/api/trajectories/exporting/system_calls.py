"""MCP calls as steps. A replay must make each one once, though a command may have made it."""

import json
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from apps.api.trajectories.atif import Json
from apps.api.trajectories.exporting.drafts import Call, Draft
from apps.episodes import calls
from apps.episodes.models import Event

LAG_SECONDS = 5  # a call is timed in the sandbox, and a command when its marks reach the server
CAVEATS = {
    "no_command": "No marked command was running. If a background job made this call, a replay repeats it.",
    "shortened": "The log holds only part of this call.",
    "unfinished": "The call was still running when the work was frozen.",
}


def drafts_of(events: Sequence[Event], others: Sequence[Draft]) -> Iterator[Draft]:
    """A typed command that is one `mcp_call` and nothing else becomes that call, in place."""
    made = [event for event in events if event.kind in (calls.KIND, "mcp_call_frozen")]
    commands = sorted((draft for draft in others if draft.span), key=lambda draft: draft.at)
    lone = _lone_commands([event for event in made if event.data["via"] == "shell"], commands)
    commands = [draft for draft in commands if draft not in lone.values()]
    for event in made:
        data = event.data
        applies = {"shortened": data.get("truncated"), "unfinished": event.kind != calls.KIND}
        caveats = {name: CAVEATS[name] for name, does in applies.items() if does}
        call, extra = _call(data), {"via": data["via"]}
        if data["via"] == "console":
            at = event.created_at.timestamp() if event.kind == calls.KIND else data["at"]
            yield Draft(at, calls=[call], extra=extra, caveats=caveats)
        elif draft := lone.get(event):
            call.facts |= draft.calls[0].facts
            draft.calls, draft.extra, draft.caveats = [call], draft.extra | extra, caveats
        elif maker := _maker(event, commands):
            message = f"A command called {data['system']}.{data['tool']}."
            extra |= {"mcp_call": call.arguments, **call.facts}
            at = max(data["at"], maker.at)
            yield Draft(
                at, "system", message, observed=call.output, extra=extra, caveats=caveats, made_by=maker
            )
        else:
            caveats["no_command"] = CAVEATS["no_command"]
            yield Draft(data["at"], calls=[call], extra=extra, caveats=caveats)


def _call(data: Json) -> Call:
    call = Call("mcp_call", {name: data[name] for name in ("system", "tool", "arguments")})
    if "result" in data and data["is_error"]:
        call.output, call.facts = str(data["result"]), {"error": True}
    elif "result" in data:
        call.output = json.dumps(data["result"], ensure_ascii=False)
    return call


def _lone_commands(made: Sequence[Event], commands: Sequence[Draft]) -> dict[Event, Draft]:
    """Each takes the nearest call of its tool. Pasted ones can be as near as each other, so order decides."""
    unclaimed = defaultdict(list)
    for event in made:
        unclaimed[event.data["system"], event.data["tool"]].append(event)
    pairs = defaultdict(list)
    for draft in commands:
        if (named := _lone_call(draft)) and unclaimed[named]:
            nearest = min(unclaimed[named], key=partial(_distance, draft))
            if _distance(draft, nearest) <= LAG_SECONDS:
                unclaimed[named].remove(nearest)
                pairs[named].append((nearest, draft))
    return {
        event: draft
        for alike in pairs.values()
        for event, (_, draft) in zip(
            sorted((each for each, _ in alike), key=lambda e: e.sequence), alike, strict=True
        )
    }


def _maker(event: Event, commands: Sequence[Draft]) -> Draft | None:
    """Of the commands that were running, in any terminal, the one that began last."""
    nearest = min(reversed(commands), key=lambda draft: _distance(draft, event), default=None)
    return nearest if nearest and _distance(nearest, event) <= LAG_SECONDS else None


def _distance(draft: Draft, event: Event) -> float:
    began, ended = draft.span or (0, 0)
    return max(began - event.data["at"], event.data["at"] - ended, 0)


def _lone_call(draft: Draft) -> tuple[str, str] | None:
    """The system and the tool, if the typed line has no pipe, redirection or second command."""
    line = draft.extra.get("typed", "")
    if draft.calls[0].facts.get("exit_code") not in (0, 1) or "$(" in line or "`" in line:
        return None
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError:
        return None
    if len(words) < 2 or words[0] != "mcp_call" or any(word and not word.strip("();<>|&") for word in words):
        return None
    return words[1], [*words, "__list__"][2]
