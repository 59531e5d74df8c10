"""Putting back a shell that the solver removed. Every command that the console runs there needs it."""

from contextlib import suppress

from apps.sandboxes import files
from apps.sandboxes.engine.connection import using
from apps.sandboxes.engine.containers import Container
from apps.sandboxes.errors import Missing
from apps.sandboxes.live import container_of
from apps.sandboxes.models import Sandbox
from apps.sandboxes.scratch import scratch
from apps.sandboxes.shell import BASH

WITH_IT = ("/bin", BASH, "/bin/sh")


def put_back(sandbox: Sandbox) -> bool:
    """Says whether it had to. The sandbox may be running, paused or stopped."""
    container = container_of(sandbox)
    with suppress(Missing):  # the container has gone, or the folder that the shell was in
        if _holds(container, BASH):
            return False
        with using(sandbox.engine), scratch(sandbox.prepared_image, sandbox.limits, start=False) as original:
            for path in WITH_IT:
                if not _holds(container, path) and _holds(original, path):
                    files.transfer(original, container, path)
        return True
    return False


def _holds(container: Container, path: str) -> bool:
    entry = container.entry(path, limit=0)
    return entry is not None and (entry.kind != "file" or bool(entry.size and entry.mode & 0o111))
