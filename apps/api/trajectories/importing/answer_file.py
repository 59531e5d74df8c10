"""What a trajectory's calls leave in the answer's file. Nothing is run."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import Any

from apps.api.trajectories.importing.steps import Call
from apps.jobs.errors import Failure

_HERE_DOCUMENT = re.compile(
    r"cat +(?:> *(?P<before>\S+) +)?<< *(?P<quote>['\"]?)(?P<end>\w+)(?P=quote)(?: *> *(?P<after>\S+))? *\n"
    r"(?P<text>.*?\n)(?P=end)(?:\n(?P<rest>.*))?",
    re.DOTALL,
)
_READERS = re.compile(r"\s*(?:cat|head|tail|wc|ls|stat|grep|test|file|sed -n)\s[^>]*")


def replay(calls: Iterable[Call], cwd: str, name: str) -> str | None:
    """None if no call writes it. Raises Failure if its last state takes running a command to know."""
    text, lost = None, False
    for call in calls:
        arguments = call.call.arguments
        if call.failed or call.submits or call.tool == "mcp_call":
            continue
        if path := _first(arguments, "path", "file_path"):
            if not _is(path, cwd, name):
                continue
            if (whole := _first(arguments, "file_text", "content")) is not None:
                text, lost = whole, False
            elif text is not None:
                text = _edited(text, arguments)
                lost = lost or "edits" in arguments or arguments.get("command") == "undo_edit"
            continue
        for command in _strings(arguments):
            if (here := _here_document(command, cwd, name)) is not None:
                text, lost = here, False
            elif _may_write(command, name):
                lost = True
    if lost:
        raise Failure(f"A command may have written {name}, so its final text is not in the trajectory.")
    return text


def _is(path: str, cwd: str, name: str) -> bool:
    return posixpath.normpath(posixpath.join(cwd, path.strip("'\""))) == posixpath.join(cwd, name)


def _first(arguments: dict[str, Any], *names: str) -> str | None:
    return next((arguments[name] for name in names if isinstance(arguments.get(name), str)), None)


def _strings(arguments: dict[str, Any]) -> Iterator[str]:
    for name in ("command", "cmd", "keystrokes", "code", "input", "patch"):
        value = arguments.get(name)
        yield from (each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str))


def _edited(text: str, arguments: dict[str, Any]) -> str:
    """An edit that the tool would have refused changes nothing."""
    if old := _first(arguments, "old_str", "old_string"):
        fits = text.count(old) == 1 or arguments.get("replace_all")
        return text.replace(old, _first(arguments, "new_str", "new_string") or "") if fits else text
    lines = [f"{line}\n" for line in text.removesuffix("\n").split("\n")] if text else []
    at, new = arguments.get("insert_line"), _first(arguments, "text", "insert_text", "new_str")
    if isinstance(at, int) and new and 0 <= at <= len(lines):
        return "".join([*lines[:at], new.removesuffix("\n"), "\n", *lines[at:]])
    return text


def _here_document(command: str, cwd: str, name: str) -> str | None:
    found = _HERE_DOCUMENT.fullmatch(command.strip().removeprefix(f"cd {cwd} && "))
    if not found or not _is(found["before"] or found["after"] or "", cwd, name):
        return None
    expands = not found["quote"] and re.search(r"[$`\\]", found["text"])
    return None if expands or _may_write(found["rest"] or "", name) else found["text"]


def _may_write(command: str, name: str) -> bool:
    return any(name in part and not _READERS.fullmatch(part) for part in re.split(r"[\n;|]|&&", command))
