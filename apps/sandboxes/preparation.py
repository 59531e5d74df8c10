"""Setting a task's image up. It is done once, and the result kept as the prepared image."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field

from apps.jobs.progress import Progress
from apps.sandboxes import bases, names, systems
from apps.sandboxes.box import Limits
from apps.sandboxes.engine import images
from apps.sandboxes.errors import Defective
from apps.sandboxes.models import BaseImage
from apps.sandboxes.scratch import scratch
from apps.sandboxes.shell import script
from apps.tasks.models import TaskFolder

STAGE_SECONDS = 1800
CLIENT_FOLDER = "/opt/mimo-console"

TERMINAL_ENV = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LANG": "C.UTF-8"}
# Nothing listens on the discard port, so a download fails at once and does not wait out a timeout.
CLOSED_PROXY = {
    spelling: value
    for name, value in {
        "http_proxy": "http://127.0.0.1:9",
        "https_proxy": "http://127.0.0.1:9",
        "all_proxy": "http://127.0.0.1:9",
        "no_proxy": "localhost,127.0.0.1,::1",
    }.items()
    for spelling in (name, name.upper())
}


@dataclass(frozen=True)
class SetUp:
    stages: Mapping[str, list[str]]  # what the person is told, and the command, run in the working folder
    # For the solver's commands only. It is never in a container's configuration, which a commit would carry.
    env: Mapping[str, str] = field(default_factory=dict)
    systems: bool = False  # the task has a folder, with a workspace and MCP systems


_RECORD = {"Listing the starting files": script("changes", "record")}
PLAIN = SetUp(_RECORD)
REPOSITORY = SetUp(
    {
        "Stripping later history": script("strip-history"),
        "Levelling modification times": script("level-times"),
        "Finding the toolchains": script("toolchains"),
        **_RECORD,
    },
    env=CLOSED_PROXY,
)
WORKSPACE = SetUp(
    {"Installing mcp_call": script("systems-client", f"{CLIENT_FOLDER}/bin"), **_RECORD}, systems=True
)


def prepare(
    base: BaseImage,
    set_up: SetUp,
    cwd: str,
    limits: Limits,
    progress: Progress,
    folder: TaskFolder | None = None,
) -> str:
    """Return the prepared image's id."""
    client = systems.client_files(folder.ports) if folder else {}
    recipe = repr([base.digest, cwd, list(set_up.stages.values()), folder and folder.pk, client])
    tag = names.tag("prepared", hashlib.sha256(recipe.encode()).hexdigest()[:32])
    if image := images.find(tag):
        return image.id
    image = bases.require(base, progress)
    _refuse_volumes(base, image, cwd)
    stage = "Setting the task up"
    progress(stage)
    with scratch(image.id, limits.for_set_up(), heartbeat=lambda: progress(stage)) as container:
        if folder:
            container.replace_folder(cwd, folder.files("workspace/"), mode=0o644)
            container.replace_folder(CLIENT_FOLDER, client)
        if not container.run(["test", "-d", cwd]).ok:
            raise Defective(f"The image {base.reference} has no folder {cwd}.")
        for stage, command in set_up.stages.items():
            progress(stage)
            result = container.run(command, cwd=cwd, timeout=STAGE_SECONDS)
            if not result.ok:
                cause = result.errors.decode(errors="replace").strip()[-400:]
                cause = "it ran out of time" if result.exit_code is None else cause
                raise Defective(f"Set-up failed at “{stage}”: {cause or f'exit code {result.exit_code}'}")
        return container.commit(tag, names.labels("prepared"))


def _refuse_volumes(base: BaseImage, image: images.Image, cwd: str) -> None:
    for volume in image.volumes:
        if f"{cwd}/".startswith(volume.rstrip("/") + "/"):
            raise Defective(
                f"The image {base.reference} makes {volume} a volume, so work there could not be graded."
            )
