"""An episode's events in plain words."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django.template.defaultfilters import capfirst, filesizeformat, truncatechars
from django.utils.html import format_html

from apps.episodes.models import Event
from apps.episodes.templatetags.episodes import UNGRADED, clock, reward

WORDS_CHARACTERS = 300
DETAIL_CHARACTERS = 8000

PLAIN = {
    "ready": "The sandbox was ready",
    "began": "The clock started",
    "live_checks_seen": "Live checks were first shown",
    "restarted": "Restarted the sandbox",
    "shell_restored": "/bin/bash was missing, and was put back",
    "submit_requested": "Asked for a grade",
    "submitted": "The work was frozen and submitted",
    "time_up": "The time was up",
    "expired": "The episode expired, with its work kept",
    "assessed": "Answered the questions before the score",
    "regrade_requested": "Asked to grade again",
    "revealed": "Revealed the grader's hidden material",
}
# What each tool did, and what it could not do.
TOOLS = {
    "bash": ("Ran", "run"),
    "view": ("Viewed", "view"),
    "str_replace": ("Edited", "edit"),
    "insert": ("Inserted into", "insert into"),
    "create": ("Wrote", "write"),
}


@dataclass(frozen=True)
class Entry:
    event: Event
    words: str
    detail: str  # folded away

    @property
    def marked_up(self) -> str:
        """The words, with a command set apart from those around it."""
        data = self.event.data
        command = data.get("arguments", {}).get("command") if self.event.kind == "tool" else data.get("line")
        if isinstance(command, str) and command and self.words.startswith(ran := f"Ran {command} ("):
            return format_html("Ran <code>{}</code> ({}", command, self.words.removeprefix(ran))
        return self.words


def entries(events: Iterable[Event]) -> Iterator[Entry]:
    """Autosave writes every few seconds, so saves of one file in a row are one entry."""

    def run(event: Event) -> object:
        if event.kind == "answer_saved":
            return (event.kind,)
        saved = event.kind == "tool" and event.data["name"] == "create" and not event.data.get("error")
        return event.data["arguments"].get("path") if saved else event

    for _, alike in groupby(events, key=run):
        *earlier, last = map(describe, alike)
        detail = truncatechars("\n".join(entry.detail for entry in (*earlier, last)), DETAIL_CHARACTERS)
        yield Entry(last.event, f"{last.words} ({len(earlier) + 1} saves)", detail) if earlier else last


def describe(event: Event) -> Entry:
    detailed = {"tool": _tool, "mcp_call": _mcp_call, "answer_saved": _answer}.get(event.kind)
    words, detail = detailed(event.data) if detailed else (_words(event), event.data.get("text", ""))
    if len(words) > WORDS_CHARACTERS:
        detail = f"{words}\n\n{detail}".strip()
    return Entry(event, truncatechars(words, WORDS_CHARACTERS), truncatechars(detail, DETAIL_CHARACTERS))


def _words(event: Event) -> str:
    match event.kind, event.data:
        case "created", {"purpose": purpose}:
            return f"Started the episode, for the purpose “{purpose}”"
        case "connected", {"operator": operator, "model": model}:
            return f"{operator} connected {model} through the API"
        case "call_failed", {"reason": reason}:
            return f"A call failed. {reason}"
        case "continued", {"author": author}:
            return f"Began with the submitted work of {author}"
        case "typed", {"terminal": number, "line": None}:
            return f"Used terminal {number}, but the command is not known"
        case "typed", {"terminal": number, "line": line, "exit_code": code}:
            ending = "no exit code" if code is None else f"exit code {code}"
            return f"Ran {line} (terminal {number}, {ending})"
        case "stopped", {"reason": reason}:
            return f"The episode was stopped. {reason}"
        case "uploaded", {"path": path, "size": size}:
            return f"Uploaded {path} ({filesizeformat(size)})"
        case "downloaded", {"path": path}:
            return f"Downloaded {path}"
        case "previewed", {"path": path}:
            return f"Read {path}"
        case "mcp_call_frozen", {"system": system, "tool": tool}:
            return f"A call to {system}.{tool} was still running when the work was frozen"
        case "reverted", {"paths": paths}:
            return f"Reverted {', '.join(paths)}"
        case "terminal_opened", {"number": number}:
            return f"Opened terminal {number}"
        case "terminal_closed", {"number": number}:
            return f"Closed terminal {number}"
        case "live_checks", {"on": on}:
            return f"Switched live checks {'on' if on else 'off'}"
        case "notes", {"text": text}:
            return "Wrote notes" if text else "Cleared the notes"
        case "submit_failed", {"reason": reason}:
            return f"The submission did not go through. {reason}"
        case "graded", {"status": "graded", "reward": value, "summary": summary}:
            return f"Graded: reward {reward(value)}. {summary}"
        case "graded", {"status": status, "summary": summary}:
            return f"{UNGRADED[status]}. {summary}"
        case "clock_adjusted", {"seconds": seconds, "reason": reason}:
            way = "back" if seconds <= 0 else "forward"
            return f"The clock was set {way} by {clock(abs(seconds))}. {reason}"
        case "watched", {"watcher": watcher, "live": live}:
            return f"{watcher} began watching" if live else f"{watcher} opened the finished episode"
        case "failed", {"reason": reason}:
            return f"The episode did not start. {reason}"
    return PLAIN.get(event.kind) or capfirst(event.kind.replace("_", " "))


def _tool(data: dict[str, Any]) -> tuple[str, str]:
    did, could_not = TOOLS.get(data["name"], (f"Used {data['name']}", f"use {data['name']}"))
    subject = data["arguments"].get("path") or data["arguments"].get("command", "")
    if data.get("exit_code") is not None:
        words = f"{did} {subject} (exit code {data['exit_code']})"
    elif "exit_code" in data:
        words = f"{did} {subject} (stopped at its time limit)"
    else:
        words = f"Could not {could_not} {subject}" if data.get("error") else f"{did} {subject}"
    return words, data.get("diff") or data.get("output", "")


def _answer(data: dict[str, Any]) -> tuple[str, str]:
    return "Wrote the answer", data["diff"]


def _mcp_call(call: dict[str, Any]) -> tuple[str, str]:
    way = {"shell": " from the shell", "mcp": " from an MCP client"}.get(call["via"], "")
    words = f"Called {call['system']}.{call['tool']}{way}" + (
        ", which gave an error" if call["is_error"] else ""
    )
    return words, "\n\n".join(
        json.dumps(call[part], ensure_ascii=False, indent=2) for part in ("arguments", "result")
    )
