"""The narrow interface through which set-up, tools and graders use a container. Plain Python."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Protocol

MIB = 2**20


@dataclass(frozen=True)
class Limits:
    cpus: float
    memory_mb: int
    disk_mb: int
    processes: int

    def for_set_up(self) -> "Limits":
        """Repacking a large history is not the solver's disk use."""
        return replace(self, disk_mb=self.disk_mb + 2**16)


@dataclass(frozen=True)
class Result:
    exit_code: int | None  # none if it ran out of time
    output: bytes
    errors: bytes  # standard error
    dropped: int  # bytes cut from the start of the output
    seconds: float

    @property
    def ok(self) -> bool:
        return self.exit_code == 0


@dataclass(frozen=True)
class Entry:
    kind: Literal["file", "folder", "link", "other"]
    mode: int
    size: int
    content: bytes | None  # a file's bytes or a link's target; none past the limit that was asked for


class Box(Protocol):
    def run(
        self,
        command: Sequence[str],
        *,
        cwd: str = "/",
        env: Mapping[str, str] | None = None,
        stdin: bytes | None = None,
        timeout: float = 60,
        limit: int = MIB,
    ) -> Result:
        """Run with no terminal, keeping the last `limit` bytes. At the timeout it is left running."""

    def entry(self, path: str, limit: int = MIB) -> Entry | None:
        """Read a path without following a last link, and without any program of the container's."""

    def replace_folder(self, path: str, files: Mapping[str, bytes]) -> None:
        """Make the folder hold exactly these files, also without any program of the container's."""

    def ran_out_of_memory(self) -> bool: ...
