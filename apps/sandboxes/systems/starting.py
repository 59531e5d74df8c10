"""Making and starting the systems' container, and the files that the solver's container gets."""

import json
from collections.abc import Mapping

from apps.jobs.progress import Progress
from apps.sandboxes import helper_image, names
from apps.sandboxes.engine import images
from apps.sandboxes.engine.containers import Container
from apps.sandboxes.errors import Defective, SandboxError
from apps.sandboxes.local_images import files_in
from apps.sandboxes.models import Sandbox
from apps.sandboxes.shell import BASH
from apps.sandboxes.systems import calls, channel
from apps.sandboxes.systems.channel import HOST_FOLDER
from apps.tasks.models import TaskFolder

CONFIGURATION = "configuration.json"
LOAD_SECONDS = 30  # for one module
START_SECONDS = 120
SERVED = ("tools/", "system/", "workspace/")


def start(sandbox: Sandbox, progress: Progress, databases: Mapping[str, bytes] | None = None) -> None:
    """Return once every system answers. The databases are as the last run left them.

    A first run has the task's own, unless others are given.
    """
    if sandbox.folder is None:
        raise SandboxError("This task has no systems.")
    progress("Starting the systems")
    container = calls.container_of(sandbox)
    status = container.status()
    if sandbox.first_started_at is None and (status == "missing" or not _is_filled(container)):
        if status != "missing":
            container.remove()
        _create(container, sandbox, sandbox.folder, databases)
        status = "stopped"
    if status == "missing":
        raise SandboxError(
            "The engine no longer has the task's systems, so their databases are gone. Give the episode up."
        )
    if status == "paused":
        container.unpause()
    if status == "stopped":
        channel.pool.drop(container)
        # At every start, so that a sandbox which outlives an upgrade speaks the new console's protocol.
        container.replace_folder(HOST_FOLDER, _host_files(sandbox.folder.ports))
        container.start()
    if faults := channel.ask(container, "faults", START_SECONDS):
        raise Defective(
            " ".join(f"The system {name} could not start: {cause}." for name, cause in faults.items())
        )


def client_files(ports: Mapping[str, int]) -> dict[str, bytes]:
    """The `mcp_call` command, for a folder of the solver's container."""
    return {
        "bin/mcp_call": (helper_image.FOLDER / "client/mcp_call.py").read_bytes(),
        "ports.json": json.dumps(dict(ports)).encode(),
    }


def _create(
    container: Container, sandbox: Sandbox, folder: TaskFolder, databases: Mapping[str, bytes] | None
) -> None:
    if not images.find(helper_image.TAG):
        raise SandboxError(f"The image {helper_image.TAG} is not built yet. Run `mimo-console setup`.")
    command = [BASH, f"{HOST_FOLDER}/supervise.sh"]
    container.create(helper_image.TAG, command, sandbox.limits, names.labels("sandbox"))
    files = {name: data for name, data in folder.files().items() if name.startswith(SERVED)}
    container.replace_folder("/work", files, mode=0o644)
    if databases is not None:
        container.replace_folder("/work/system", databases, mode=0o644)


def _is_filled(container: Container) -> bool:
    """The configuration is the last file to be put in."""
    return container.entry(f"{HOST_FOLDER}/{CONFIGURATION}") is not None


def _host_files(ports: Mapping[str, int]) -> dict[str, bytes]:
    configuration = {
        "ports": ports,
        "load_seconds": LOAD_SECONDS,
        "call_seconds": calls.CALL_SECONDS,
        "log": {"path": calls.LOG, "whole_bytes": calls.LOG_WHOLE_BYTES, "most_calls": calls.MOST_CALLS},
    }
    return {**files_in(helper_image.FOLDER / "host"), CONFIGURATION: json.dumps(configuration).encode()}
