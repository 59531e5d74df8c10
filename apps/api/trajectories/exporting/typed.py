"""What a person did in a terminal, as calls of `bash`."""

import posixpath
import shlex

from apps.api.trajectories.exporting.drafts import Call, Draft
from apps.decoding import as_text
from apps.episodes.terminals.commands import CAVEATS, Command


def draft_of(command: Command, cwd: str) -> Draft:
    caveats = {name: CAVEATS[name] for name in command.caveats}
    draft = Draft(command.began, extra={"terminal": command.terminal}, caveats=caveats)
    if command.line is None:
        draft.source, draft.message = "system", " ".join(caveats.values())
        draft.observed = command.screen + command.output
        return draft
    draft.span = (command.began, command.ended)
    draft.calls = [Call("bash", {"command": _replayable(command, cwd)}, command.output)]
    draft.calls[0].facts["exit_code"] = command.exit_code
    draft.extra |= {"typed": command.line, "cwd": command.folder}
    draft.extra["seconds"] = round(command.ended - command.began, 3)
    if "keys" in caveats:
        draft.extra["keys"] = as_text(command.keys)
    if command.screen:
        draft.extra["screen"] = command.screen
    return draft


def _replayable(command: Command, cwd: str) -> str:
    """Each call of the tool is a fresh shell in the working folder, so what this shell had goes in front."""
    line = command.line or ""
    if command.variables:
        line = f"{command.variables}\n{line}"
    if not command.folder.startswith("/") or command.folder == posixpath.normpath(cwd):
        return line
    relative = posixpath.relpath(command.folder, cwd)
    folder = command.folder if relative.startswith(("..", "-")) else relative
    # `cd x && a & b` would run b where it began.
    joint = "\n" if {"&", "\n"} & set(line) else " && "
    return f"cd {shlex.quote(folder)}{joint}{line}"
