"""Running one of the host's programs that an image is made with."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from apps.sandboxes.errors import SandboxError


def download_with(name: str, command: Sequence[str | Path], failure: str) -> None:
    """Raises SandboxError with `failure`, the remedy and the end of what the program said."""
    result = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )
    if result.returncode:
        raise SandboxError(
            f"{failure} Check the network and run `mimo-console setup` again. "
            f"{name} said:\n{result.stderr[-1500:]}"
        )
