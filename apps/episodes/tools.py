"""The solver's tools, for the workbench, the command line and the API alike. Every call is logged."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from typing import Any

from apps.decoding import as_text
from apps.episodes import documents, events
from apps.episodes.documents import Document
from apps.episodes.models import Episode
from apps.episodes.workspace import Workspace, read_in, work_in
from apps.families import set_up_of
from apps.jobs.errors import Failure
from apps.jobs.outages import if_there_is_room
from apps.sandboxes import diffs, files
from apps.sandboxes.box import MIB
from apps.sandboxes.files import FileError
from apps.sandboxes.shell import script

BASH_SECONDS = 600
OUTPUT_LIMIT = MIB
COMMAND_LIMIT = 100_000  # Linux takes 128 KiB in one argument
LOGGED_OUTPUT = 64_000
KILLED = 137
TIMED_OUT = (124, 137)


@dataclass(frozen=True)
class Ran:
    output: str
    exit_code: int | None  # none if it ran out of time


def bash(episode: Episode, command: str, timeout: float = BASH_SECONDS, limit: int = OUTPUT_LIMIT) -> Ran:
    """Run a command in a login shell, in the working folder, with no input."""
    sooner = {} if timeout == BASH_SECONDS else {"timeout": timeout}
    with _call(episode, "bash", command=command, **sooner) as (workspace, logged):
        if "\0" in command or len(command.encode()) > COMMAND_LIMIT:
            raise Failure(f"A command holds no NUL, and at most {COMMAND_LIMIT:,} bytes. Write it to a file.")
        result = workspace.box.run(
            script("login", workspace.sandbox.cwd, command, timeout),
            env={"LANG": "C.UTF-8", **set_up_of(episode.task).env},
            timeout=timeout + 10,
            limit=limit,
        )
        output = as_text(result.output.decode(errors="replace"))
        if result.dropped:
            output = f"[The first {result.dropped:,} bytes are left out.]\n{output}"
        exit_code = result.exit_code
        if exit_code is None or (exit_code in TIMED_OUT and result.seconds >= timeout):
            output, exit_code = f"{output}\n[The command was stopped after {timeout:g} s.]", None
        elif exit_code == KILLED and workspace.box.ran_out_of_memory():
            limit_mb = workspace.sandbox.limits.memory_mb
            output += f"\n[A program was killed for going past the sandbox's {limit_mb} MB of memory.]"
        logged.update(output=output[-LOGGED_OUTPUT:], exit_code=exit_code)
        return Ran(output, exit_code)


def view(episode: Episode, path: str, view_range: tuple[int, int] | None = None) -> Document:
    """Read a file, or only the lines from one number to another; -1 is the last line."""
    with _call(episode, "view", path=path, **({"view_range": view_range} if view_range else {})) as call:
        workspace, logged = call
        document = documents.load(workspace.box, workspace.resolve(path))
        if view_range:
            lines = _lines(document.text)
            first, last = view_range
            if not 1 <= first <= len(lines) or (last != -1 and last < first):
                raise Failure(f"{path} has {len(lines)} lines, so {first} to {last} is not a range in it.")
            text = "".join(lines[first - 1 : None if last == -1 else last])
            document = Document(document.content, text, document.crlf)
        logged.update(output=document.text[:LOGGED_OUTPUT])
        return document


def create(episode: Episode, path: str, text: str, *, crlf: bool = False, expected: str = files.ANY) -> str:
    """Write a whole file, keeping its mode if it exists, and return its digest."""
    with _call(episode, "create", path=path) as (workspace, logged):
        content = documents.encode(text, crlf)
        logged["arguments"]["file_text"] = as_text(content.decode())
        before = b""
        if expected != files.ABSENT:
            with suppress(FileError):
                before = files.read(workspace.box, workspace.resolve(path), documents.EDIT_LIMIT)
        _write(workspace, path, before, content, expected, logged)
        return files.digest(content)


def str_replace(episode: Episode, path: str, old_str: str, new_str: str) -> None:
    """Replace text that occurs exactly once."""
    with _call(episode, "str_replace", path=path, old_str=old_str, new_str=new_str) as (workspace, logged):
        document = documents.load(workspace.box, workspace.resolve(path))
        old = old_str.replace("\r\n", "\n") if document.crlf else old_str
        first = document.text.find(old)
        if not old or first < 0:
            raise Failure(f"That text is not in {path}. Nothing was changed.")
        if document.text.find(old, first + 1) >= 0:
            raise Failure(f"That text is in {path} more than once. Include more of what surrounds it.")
        _edit(workspace, path, document, document.text.replace(old, new_str), logged)


def insert(episode: Episode, path: str, insert_line: int, text: str) -> None:
    """Add lines after the line with this number; 0 is the top."""
    with _call(episode, "insert", path=path, insert_line=insert_line, text=text) as (workspace, logged):
        document = documents.load(workspace.box, workspace.resolve(path))
        mark = "\ufeff" if document.text.startswith("\ufeff") else ""
        lines = _lines(document.text.removeprefix(mark))
        if not 0 <= insert_line <= len(lines):
            raise Failure(f"{path} has {len(lines)} lines, so there is no line {insert_line}.")
        above, below = "".join(lines[:insert_line]), "".join(lines[insert_line:])
        _edit(workspace, path, document, mark + _ended(above) + _ended(text) + below, logged)


def _lines(text: str) -> list[str]:
    # Not str.splitlines, which also breaks at form feeds and would number lines unlike every editor.
    return io.StringIO(text, newline="\n").readlines()


def _ended(text: str) -> str:
    return text if not text or text.endswith("\n") else text + "\n"


def _edit(workspace: Workspace, path: str, document: Document, text: str, logged: dict[str, Any]) -> None:
    _write(workspace, path, document.content, documents.encode(text, document.crlf), document.digest, logged)


def _write(
    workspace: Workspace, path: str, before: bytes, after: bytes, expected: str, logged: dict[str, Any]
) -> None:
    files.write(workspace.box, workspace.resolve(path), after, expected)
    diff = as_text(diffs.hunks(before, after) or "")
    logged.update(output=f"Saved {path}.", diff=diff[:LOGGED_OUTPUT])


@contextmanager
def _call(episode: Episode, name: str, **arguments: Any) -> Iterator[tuple[Workspace, dict[str, Any]]]:
    reads = name == "view"
    workspace = read_in(episode) if reads else work_in(episode)
    arguments = {key: as_text(each) if isinstance(each, str) else each for key, each in arguments.items()}
    logged: dict[str, Any] = {"name": name, "arguments": arguments, "output": "", "error": False}
    try:
        yield workspace, logged
    except Failure as failure:
        events.log(episode, "tool", **{**logged, "output": as_text(str(failure)), "error": True})
        raise
    with if_there_is_room() if reads else nullcontext():
        events.log(episode, "tool", **logged)
