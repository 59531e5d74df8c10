"""What the engine says about itself and about the disk that it keeps images on."""

import shutil
import socket
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from apps.sandboxes.engine.connection import address, engine

LIMITS = {"MemoryLimit": "memory", "CpuCfsQuota": "CPU", "PidsLimit": "process"}


@dataclass(frozen=True)
class Facts:
    version: str
    system: str
    architecture: str
    cpus: int
    memory_bytes: int
    storage_driver: str
    unsupported_limits: list[str]
    folder: Path | None  # None when the engine's disk is another machine's, as with Docker Desktop

    def free_bytes(self) -> int | None:
        try:
            return shutil.disk_usage(self.folder).free if self.folder else None
        except OSError:
            return None


def facts() -> Facts:
    with engine() as client:
        info = client.info()
    local = address().url.startswith("unix://") and info.get("Name") == socket.gethostname()
    return Facts(
        version=info["ServerVersion"],
        system=info["OSType"],
        architecture=info["Architecture"],
        cpus=info["NCPU"],
        memory_bytes=info["MemTotal"],
        storage_driver=info["Driver"],
        unsupported_limits=[name for key, name in LIMITS.items() if not info.get(key)],
        folder=Path(info["DockerRootDir"]) if local else None,
    )


@cache
def _remembered(url: str) -> Facts:
    return facts()


def fixed() -> Facts:
    """The facts as they were first read, for callers that ask often. Free space is still read afresh."""
    return _remembered(address().url)


def has_room(size: int) -> bool:
    """True also where the disk cannot be seen."""
    free = fixed().free_bytes()
    return free is None or free >= size
