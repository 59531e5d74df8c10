"""What the engine says about itself and about the disk that it keeps images on."""

import shutil
import socket
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings

from apps.sandboxes.engine.connection import address, current, engine
from apps.sandboxes.models import Engine

LIMITS = {"MemoryLimit": "memory", "CpuCfsQuota": "CPU", "PidsLimit": "process"}
CONTAINERD_SOCKET = "/run/containerd/containerd.sock"
CONTAINERD_SETTINGS = Path("/etc/containerd/config.toml")
CONTAINERD_FOLDER = Path("/var/lib/containerd")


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
        return self.disk()[0]

    def disk(self) -> tuple[int, int] | tuple[None, None]:
        """Its free and its total bytes."""
        with suppress(OSError):
            if self.folder:
                usage = shutil.disk_usage(self.folder)
                return usage.free, usage.total
        return None, None


def facts(name: str = "") -> Facts:
    with engine(name) as client:
        info = client.info()
    local = address(name).url.startswith("unix://") and info.get("Name") == socket.gethostname()
    return Facts(
        version=info["ServerVersion"],
        system=info["OSType"],
        architecture=info["Architecture"],
        cpus=info["NCPU"],
        memory_bytes=info["MemTotal"],
        storage_driver=info["Driver"],
        unsupported_limits=[name for key, name in LIMITS.items() if not info.get(key)],
        folder=folder_of(info) if local else None,
    )


def folder_of(info: dict[str, Any]) -> Path:
    """With the containerd image store and the system's containerd, Docker's own folder holds no images."""
    in_containerd = ["driver-type", "io.containerd.snapshotter.v1"] in (info.get("DriverStatus") or [])
    if not in_containerd or (info.get("Containerd") or {}).get("Address") != CONTAINERD_SOCKET:
        return Path(info["DockerRootDir"])
    with suppress(OSError, ValueError, KeyError):
        return Path(tomllib.loads(CONTAINERD_SETTINGS.read_text(encoding="utf-8"))["root"])
    return CONTAINERD_FOLDER


@cache
def _remembered(name: str, url: str) -> Facts:
    return facts(name)


def fixed(name: str = "") -> Facts:
    """The facts as they were first read, for callers that ask often. Free space is still read afresh."""
    return _remembered(name or current(), address(name).url)


def has_room(size: int) -> bool:
    """Another machine's disk is as its worker last saw it. True also where nobody can see the disk."""
    free = fixed().free_bytes()
    if free is None and settings.MIMO_TEAM:
        free = Engine.objects.filter(pk=current()).values_list("free_bytes", flat=True).first()
    return free is None or free >= size
