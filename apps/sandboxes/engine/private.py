"""The engine that the console starts where none answers: one dockerd for the machine, with no networking."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from filelock import FileLock

from apps.jobs.progress import Progress, silent
from apps.sandboxes.engine import discovery
from apps.sandboxes.engine.connection import current, problem, problem_of
from apps.sandboxes.errors import NoEngine, SandboxError

START_SECONDS = 120
STOP_SECONDS = 60


def ensure_running(progress: Progress = silent, *, create: bool) -> None:
    """Use the engine that answers, or start the private one; unless `create`, only if it exists already."""
    if not create and not current():  # a team's web processes and commands use its workers' engines
        if missing := problem():
            raise NoEngine(missing)
        return
    missing = problem_of("", fresh=True)
    if not missing:
        return
    if discovery.named_host() or any(address.forbidden for address in discovery.candidates()):
        raise NoEngine(missing)
    if reason := obstacle():
        raise NoEngine(f"No container engine answers. {reason}")
    folder = discovery.private_folder()
    if not create and not (folder / "data").is_dir():
        raise NoEngine(missing)
    progress("Starting the container engine")
    try:
        folder.mkdir(mode=0o711, parents=True, exist_ok=True)
        with FileLock(folder / "start.lock"):
            _start(folder)
    except OSError as error:
        raise NoEngine(f"The private container engine could not be set up in {folder}: {error}") from error
    if missing := problem_of("", fresh=True):
        raise NoEngine(missing)


def process_id() -> int | None:
    return _owner(discovery.private_run_folder() / "dockerd.pid")


def stop() -> bool:
    """Stop the private engine, and say whether it was running. Its images and containers are kept."""
    pid = process_id()
    if not pid:
        return False
    try:
        os.kill(pid, signal.SIGTERM)
    except PermissionError as error:
        raise SandboxError("Only root can stop the private container engine.") from error
    deadline = time.monotonic() + STOP_SECONDS
    while _is_ours(pid):
        if time.monotonic() > deadline:
            raise SandboxError(f"The private container engine (process {pid}) does not stop.")
        time.sleep(0.05)
    return True


def _search_path() -> str:
    return os.pathsep.join([os.environ.get("PATH", os.defpath), "/usr/local/sbin", "/usr/sbin", "/sbin"])


def obstacle() -> str:
    if sys.platform != "linux":
        return "Install and start Docker Desktop."
    if not shutil.which("dockerd", path=_search_path()):
        return "Install Docker (on Debian: `sudo apt-get install docker.io`), then run `mimo-console setup`."
    if os.geteuid() != 0:
        return "Start Docker (`sudo service docker start`). Only root can start the console's own engine."
    return ""


def _start(folder: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    log = folder / "dockerd.log"
    pid, launched = process_id(), False
    while not discovery.private_address().api_version():
        if not pid or not _is_ours(pid):
            if launched:
                reason = "".join(log.read_text(errors="replace").strip().splitlines()[-1:])[:500]
                raise NoEngine(f"The private container engine did not start: {reason} (see {log}).")
            pid, launched = _launch(folder, log), True
        if time.monotonic() > deadline:
            raise NoEngine(f"The private container engine (process {pid}) does not answer. See {log}.")
        time.sleep(0.1)


def _is_ours(pid: int) -> bool:
    """Process ids are used again, so the process must also name this engine's folder in its arguments."""
    try:
        return bytes(discovery.private_run_folder()) + b"/" in Path(f"/proc/{pid}/cmdline").read_bytes()
    except OSError:
        return False


def _owner(pid_file: Path) -> int | None:
    try:
        pid = int(pid_file.read_text())
    except (OSError, ValueError):
        return None
    return pid if _is_ours(pid) else None


def _launch(folder: Path, log: Path) -> int:
    run = discovery.private_run_folder()
    run.mkdir(parents=True, exist_ok=True)
    for pid_file in (run / "dockerd.pid", run / "exec/containerd/containerd.pid"):
        if not _owner(pid_file):  # A stale file that happens to name a live process blocks start-up.
            pid_file.unlink(missing_ok=True)
    (run / "docker.sock").unlink(missing_ok=True)
    if log.exists():
        log.replace(log.with_suffix(".log.1"))
    # dockerd refuses options that /etc/docker/daemon.json also sets, so this engine has a file of its own.
    if not (folder / "daemon.json").exists():
        (folder / "daemon.json").write_text("{}\n")
    # The engine outlives this process, so it must not keep the judge's key or anything else of ours.
    environment = {**discovery.proxy_variables(), "PATH": _search_path()}
    detached = ["setsid", "--fork", "sh", "-c", 'echo $$; exec "$@" >&2', "sh"]
    with log.open("ab") as output:
        started = subprocess.run(
            [*detached, "dockerd", *_options(folder, run)],
            env=environment,
            cwd="/",
            umask=0o022,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=output,
            check=True,
        )
    time.sleep(0.1)  # A process shows no arguments at the instant it changes program.
    return int(started.stdout)


def _options(folder: Path, run: Path) -> list[str]:
    return [
        f"--config-file={folder}/daemon.json",
        f"--data-root={folder}/data",
        f"--exec-root={run}/exec",
        f"--pidfile={run}/dockerd.pid",
        f"--host={discovery.private_address().url}",
        # dockerd shares the system's containerd where one runs.
        f"--containerd-namespace=mimo-{run.name}",
        f"--containerd-plugins-namespace=mimo-{run.name}-plugins",
        # Having no bridge means deleting docker0, which another engine may be using.
        *([] if Path("/sys/class/net/docker0").exists() else ["--bridge=none"]),
        "--iptables=false",
        "--ip6tables=false",
        "--ip-forward=false",
        "--ip-masq=false",
    ]
