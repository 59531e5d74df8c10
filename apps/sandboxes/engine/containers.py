"""Containers, with the isolation that every one of them gets."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import IO, Any, Literal

from docker import APIClient
from docker.types import LogConfig, Ulimit

from apps.sandboxes.box import MIB, Entry, Limits, Result
from apps.sandboxes.engine import facts, tars
from apps.sandboxes.engine.connection import current, engine
from apps.sandboxes.engine.execution import execute
from apps.sandboxes.engine.launches import alone, forget
from apps.sandboxes.engine.wire import as_file
from apps.sandboxes.errors import Missing, NotRunning, SandboxError

HOSTNAME = "sandbox"
Status = Literal["running", "paused", "stopped", "missing"]


@dataclass(frozen=True)
class Container:
    name: str
    engine: str = field(default_factory=current)

    def create(
        self,
        image: str,
        command: Sequence[str],
        limits: Limits,
        labels: Mapping[str, str],
        *,
        tty: bool = False,
        network: str = "none",
    ) -> None:
        """`network` may be `container:<name>`, to share that container's loopback and host name."""
        own_name = network == "none"
        disk = limits.disk_mb * MIB
        with engine(self.engine) as api:
            host = api.create_host_config(
                network_mode=network,
                extra_hosts={HOSTNAME: "127.0.0.1"} if own_name else None,
                nano_cpus=int(min(limits.cpus, facts.fixed(self.engine).cpus) * 1e9),
                mem_limit=limits.memory_mb * MIB,
                memswap_limit=limits.memory_mb * MIB,
                pids_limit=limits.processes,
                # One huge file is refused at once; many smaller ones are caught by the watch on disk use.
                ulimits=[Ulimit(name="fsize", soft=disk, hard=disk), Ulimit(name="core", soft=0, hard=0)],
                security_opt=["no-new-privileges"],
                log_config=LogConfig(type="none"),
                init=False,
            )
            # A commit carries its container's command, so both parts of the command are always given.
            api.create_container(
                image,
                name=self.name,
                entrypoint=list(command[:1]),
                command=list(command[1:]),
                user="0",
                hostname=HOSTNAME if own_name else None,
                labels=dict(labels),
                tty=tty,
                stdin_open=tty,
                detach=True,  # otherwise the shell's input closes with the first attachment
                healthcheck={"test": ["NONE"]},
                host_config=host,
                use_config_proxy=False,
            )

    def status(self) -> Status:
        try:
            state = self._state()
        except Missing:
            return "missing"
        return "paused" if state["Paused"] else "running" if state["Running"] else "stopped"

    def started_at(self) -> datetime:
        return datetime.fromisoformat(self._state()["StartedAt"])

    def running_since(self) -> datetime | None:
        with suppress(Missing):
            if (state := self._state())["Running"] and not state["Paused"]:
                return datetime.fromisoformat(state["StartedAt"])
        return None

    def ran_out_of_memory(self) -> bool:
        """The engine says so only once a container has exited, so this asks the kernel, of either cgroup."""
        counters = ["/sys/fs/cgroup/memory.events", "/sys/fs/cgroup/memory/memory.oom_control"]
        with suppress(SandboxError):
            return self.run(["grep", "-qs", "^oom_kill [1-9]", *counters]).ok
        return False

    def disk_bytes(self) -> int:
        with engine(self.engine) as api:
            found = api.containers(all=True, size=True, filters={"name": self.name})
        return sum(container.get("SizeRw") or 0 for container in found)

    def start(self) -> None:
        with engine(self.engine) as api:
            api.start(self.name)

    def pause(self) -> None:
        with alone(self.name):
            self._leave("running", lambda api: api.pause(self.name))

    def unpause(self) -> None:
        self._leave("paused", lambda api: api.unpause(self.name))

    def stop(self) -> None:
        """Process 1 ignores SIGTERM, so there is no grace time."""
        with suppress(Missing, NotRunning), engine(self.engine) as api:
            api.stop(self.name, timeout=0)

    def remove(self) -> None:
        try:
            with engine(self.engine) as api:
                api.remove_container(self.name, force=True, v=True)
        except SandboxError as error:
            if not isinstance(error, Missing) and "already in progress" not in str(error):
                raise
        forget(self.name)

    def commit(self, tag: str, labels: Mapping[str, str]) -> str:
        repository, version = tag.rsplit(":", 1)
        with engine(self.engine) as api:
            return api.commit(self.name, repository, version, conf={"Labels": dict(labels)})["Id"]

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
        result = execute(self.engine, self.name, command, cwd, env or {}, stdin, timeout, limit)
        if result.exit_code is not None and result.exit_code >= 128 and self._has_died():
            raise NotRunning("The sandbox stopped while a command was running.")
        return result

    @contextmanager
    def export(self, path: str) -> Iterator[IO[bytes]]:
        """The path as a tar stream."""
        with engine(self.engine) as api:
            chunks, _ = api.get_archive(self.name, path, chunk_size=MIB)
            # The engine holds the container's lock until the stream is read or closed.
            with closing(chunks):
                yield as_file(chunks)

    def unpack(self, folder: str, archive: IO[bytes]) -> None:
        with engine(self.engine) as api:
            api.put_archive(self.name, folder, archive)

    def entry(self, path: str, limit: int = MIB) -> Entry | None:
        try:
            with self.export(path) as stream:
                return tars.first_entry(stream, limit)
        except SandboxError as error:
            if "too many links" in str(error) or "too many levels of symbolic links" in str(error):
                return Entry("link", 0o777, 0, None)
            absent = isinstance(error, Missing) or "not a directory" in str(error)
            if absent and self.status() != "missing":
                return None
            raise

    def replace_folder(self, path: str, files: Mapping[str, bytes], mode: int = 0o755) -> None:
        self.unpack("/", tars.replacing_folder(path, files, mode))

    def _has_died(self) -> bool:
        """Tells a command that was killed from one that died with its container.

        The engine reports the command's end before the container's, so its status alone would come too late.
        """
        with suppress(SandboxError):
            if execute(self.engine, self.name, ["/bin/bash", "-c", ":"], "/", {}, None, 30, 1024).ok:
                return False
        for _ in range(50):
            if self.status() in ("stopped", "missing"):
                return True
            time.sleep(0.1)
        return False

    def _state(self) -> dict[str, Any]:
        with engine(self.engine) as api:
            return api.inspect_container(self.name)["State"]

    def _leave(self, status: Status, change: Callable[[APIClient], None]) -> None:
        """A refusal is no error if the container does not have this status, or no longer has it."""
        try:
            with engine(self.engine) as api:
                change(api)
        except SandboxError:
            if self.status() == status:
                raise


def running_sizes(*labels: str) -> dict[str, int]:
    """How much each running container that carries these `name=value` labels has written."""
    with engine() as api:
        found = api.containers(size=True, filters={"label": list(labels), "status": "running"})
    return {each["Names"][0][1:]: each.get("SizeRw") or 0 for each in found if each["Names"]}


def labelled(label: str) -> dict[str, Status]:
    """The containers that carry a `name=value` label."""
    known: dict[str, Status] = {"running": "running", "paused": "paused"}
    with engine() as api:
        found = api.containers(all=True, filters={"label": label})
    return {each["Names"][0][1:]: known.get(each["State"], "stopped") for each in found if each["Names"]}
