"""Making images on the engine: from a Dockerfile, or from an archive."""

import hashlib
import io
import json
import tarfile
from collections import deque
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any

import docker.errors

from apps.jobs.progress import Progress
from apps.sandboxes.engine.connection import PLATFORM, engine
from apps.sandboxes.engine.discovery import proxy_variables
from apps.sandboxes.engine.events import error_in, following
from apps.sandboxes.errors import SandboxError


def describe(tag: str) -> dict[str, Any] | None:
    with engine() as client:
        try:
            return client.inspect_image(tag)
        except docker.errors.NotFound:
            return None


def build(
    tag: str, context: IO[bytes], progress: Progress, *, labels: dict[str, str], network: bool = False
) -> None:
    """Build from a tar archive that holds a Dockerfile."""
    output: deque[str] = deque(maxlen=20)

    def call(client: docker.APIClient) -> Any:
        return client.build(
            fileobj=context,
            custom_context=True,
            tag=tag,
            labels=labels,
            platform=PLATFORM,
            # The private engine has no bridge, so the host's network is the only one there is.
            network_mode="host" if network else "none",
            buildargs=proxy_variables() if network else {},
            rm=True,
            forcerm=True,
            decode=True,
        )

    with engine(), following(call) as events:
        for event in events:
            progress(f"Building {tag}")
            if "stream" in event:
                output.append(event["stream"])
            if reason := error_in(event):
                raise SandboxError(f"{tag} could not be built: {reason}\n{''.join(output)[-1500:]}".strip())


def write_archive(root: Path, tag: str, environment: list[str], archive: Path) -> None:
    """Wrap a root file system's tar as an image. Unlike an import, this gives one id on every engine."""
    with root.open("rb") as layer:
        digest = hashlib.file_digest(layer, "sha256").hexdigest()
    system, architecture = PLATFORM.split("/")
    created = datetime.now(UTC).isoformat()
    config = {
        "os": system,
        "architecture": architecture,
        "created": created,
        "config": {"Env": environment, "Cmd": ["bash"]},
        "rootfs": {"type": "layers", "diff_ids": [f"sha256:{digest}"]},
        "history": [{"created": created, "created_by": "mmdebstrap"}],
    }
    manifest = [{"Config": "config.json", "RepoTags": [tag], "Layers": ["layer.tar"]}]
    with tarfile.open(archive, "w") as tar:
        for name, content in (("manifest.json", manifest), ("config.json", config)):
            data = json.dumps(content).encode()
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            tar.addfile(entry, io.BytesIO(data))
        tar.add(root, "layer.tar")


def load_archive(archive: Path) -> None:
    with engine() as client, archive.open("rb") as data:
        for event in client.load_image(data, quiet=True):
            if reason := error_in(event):
                raise SandboxError(f"The container engine could not load {archive}: {reason}")
