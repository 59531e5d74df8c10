"""A solver's way into their sandbox, and what the workbench does there besides the tools."""

import base64
import posixpath
from dataclasses import dataclass
from typing import Any

from apps.episodes import documents, events, lifecycle
from apps.episodes.models import Episode, State
from apps.episodes.transitions import announce, require
from apps.jobs.outages import if_there_is_room
from apps.sandboxes import files, lost_shell
from apps.sandboxes.box import MIB, Entry, Result
from apps.sandboxes.engine.connection import using
from apps.sandboxes.engine.containers import Container
from apps.sandboxes.errors import RESTART, CannotRun
from apps.sandboxes.files import FileError
from apps.sandboxes.models import Sandbox
from apps.sandboxes.scratch import scratch


@dataclass(frozen=True)
class Workspace:
    sandbox: Sandbox
    box: Container

    def resolve(self, path: str) -> str:
        return files.resolve(self.sandbox.cwd, path)

    def shown(self, absolute: str) -> str:
        """Relative to the working folder, if it is in there."""
        relative = posixpath.relpath(absolute, self.sandbox.cwd)
        return absolute if relative.split("/")[0] == ".." else "" if relative == "." else relative


@dataclass(frozen=True, kw_only=True)
class _SolversBox(Container):
    episode: Episode

    def run(self, *command: Any, **options: Any) -> Result:
        try:
            return super().run(*command, **options)
        except CannotRun as error:
            if not mend_shell(self.episode):
                raise CannotRun(f"{error}\nIt may have no room for another process. {RESTART}") from error
        return super().run(*command, **options)


def mend_shell(episode: Episode) -> bool:
    sandbox = episode.get_sandbox()
    if mended := sandbox.first_started_at is not None and lost_shell.put_back(sandbox):
        events.log(episode, "shell_restored", events.CONSOLE)
    return mended


def look_into(episode: Episode) -> Workspace:
    """For what a page fetches by itself, which is no sign of life."""
    require(episode, State.ACTIVE)
    sandbox = episode.get_sandbox()
    return Workspace(sandbox, _SolversBox(sandbox.container, sandbox.engine, episode=episode))


def work_in(episode: Episode) -> Workspace:
    lifecycle.mark_present(episode)
    return look_into(episode)


def read_in(episode: Episode) -> Workspace:
    """For the solver's own reading, which a full disk does not prevent."""
    with if_there_is_room():
        lifecycle.mark_present(episode)
    return look_into(episode)


def upload(episode: Episode, path: str, content: bytes, *, overwrite: bool) -> None:
    workspace = work_in(episode)
    files.write(workspace.box, workspace.resolve(path), content, files.ANY if overwrite else files.ABSENT)
    digest = files.digest(content)
    events.log(episode, "uploaded", path=path, size=len(content), digest=digest, content=_loggable(content))


def refuse_oversized(size: int) -> None:
    if size > files.TRANSFER_LIMIT:
        raise FileError(f"An upload can be at most {files.TRANSFER_LIMIT // MIB} MB.", "too_large")


def download(episode: Episode, path: str) -> bytes:
    workspace = read_in(episode)
    content = files.read(workspace.box, workspace.resolve(path))
    with if_there_is_room():
        events.log(episode, "downloaded", path=path)
    return content


def revert(episode: Episode, paths: list[str]) -> None:
    """Put paths in the working folder back as they were when the task began."""
    workspace = work_in(episode)
    sandbox = workspace.sandbox
    inside = [workspace.shown(workspace.resolve(path)) for path in paths]
    if not inside or any(path == "" or path.startswith("/") for path in inside):
        raise FileError("Name one or more files inside the working folder.")
    originals, room = [], documents.EDIT_LIMIT
    with using(sandbox.engine), scratch(sandbox.prepared_image, sandbox.limits, start=False) as original:
        for path in inside:
            files.copy(original, workspace.box, workspace.resolve(path))
            entry = original.entry(workspace.resolve(path), room)
            room -= len(entry.content or b"") if entry else 0
            originals.append(entry and _described(entry))
    events.log(episode, "reverted", paths=inside, originals=originals)
    announce(episode)


def _described(entry: Entry) -> dict[str, Any]:
    return {"kind": entry.kind, "mode": entry.mode, "content": _loggable(entry.content)}


def _loggable(content: bytes | None) -> str | None:
    """The log keeps what was written, up to the editor's limit, so that an episode can be replayed."""
    if content is None or len(content) > documents.EDIT_LIMIT:
        return None
    return base64.b64encode(content).decode()
