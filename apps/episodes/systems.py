"""The `mcp_call` tool of knowledge-work tasks."""

import json
from typing import Any

from apps.episodes import calls
from apps.episodes.models import Episode
from apps.episodes.workspace import Workspace, look_into, work_in
from apps.jobs.errors import Failure
from apps.sandboxes import systems
from apps.sandboxes.models import Sandbox
from apps.sandboxes.systems import Call


def catalogue(episode: Episode) -> list[dict[str, Any]]:
    return systems.catalogue(_with_systems(look_into(episode)))


def mcp_call(
    episode: Episode, system: str, tool: str, arguments: dict[str, Any] | str | None = None, *, key: str = ""
) -> Call:
    """The tool `__list__` lists a system's tools. Calls with the same `key` run once."""
    call = systems.call(_with_systems(work_in(episode)), system, tool, _parsed(arguments), key=key)
    calls.take(episode, call)
    return call


def _with_systems(workspace: Workspace) -> Sandbox:
    if workspace.sandbox.folder_id is None:
        raise Failure("This task has no systems.")
    return workspace.sandbox


def _parsed(arguments: dict[str, Any] | str | None) -> dict[str, Any]:
    try:
        value = json.loads(arguments.strip() or "{}") if isinstance(arguments, str) else arguments or {}
    except (ValueError, RecursionError) as error:
        raise Failure(f"The arguments are not JSON: {error}.") from error
    if not isinstance(value, dict):
        raise Failure('The arguments must be a JSON object, such as {"limit": 10}.')
    return value
