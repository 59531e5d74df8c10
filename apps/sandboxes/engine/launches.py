"""Keeping a pause apart from the start of a command.

Docker 20.10 deadlocks if it freezes a container in which a command is half started: from then on even
inspecting, unpausing or removing that container never answers.
"""

import hashlib
import select
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from django.conf import settings
from django.db import connection
from docker import APIClient
from filelock import FileLock

from apps.sandboxes.engine.wire import Hijacked
from apps.sandboxes.models import SCRATCH_PREFIX

LAUNCH_SECONDS = 30
LAUNCH_POLL_MS = 15

_locks: WeakValueDictionary[str, Any] = WeakValueDictionary()
_finding = threading.Lock()


@contextmanager
def alone(container: str) -> Iterator[None]:
    """No command starts in the container meanwhile, from any of the installation's processes."""
    with _finding:
        lock = _locks.setdefault(container, threading.Lock())
    with lock, ExitStack() as others:
        if container.startswith(SCRATCH_PREFIX):  # which only one process knows
            pass
        elif settings.MIMO_TEAM:
            others.enter_context(_among_machines(container))
        else:
            with suppress(OSError):  # a full disk must not keep people from their sandboxes
                others.enter_context(FileLock(_lock_file(container)))
        yield


def forget(container: str) -> None:
    """Once the container is gone."""
    _lock_file(container).unlink(missing_ok=True)


@contextmanager
def _among_machines(container: str) -> Iterator[None]:
    """On a connection of its own: an engine that hangs must not use up the pool. It ends with the process."""
    import psycopg

    key = int.from_bytes(hashlib.sha256(container.encode()).digest()[:8], signed=True)
    with ExitStack() as stack:
        with connection.wrap_database_errors:
            holder = stack.enter_context(
                psycopg.connect(**connection.get_connection_params(), autocommit=True)
            )
            holder.execute(f"SET lock_timeout = '{2 * LAUNCH_SECONDS}s'")
            holder.execute("SELECT pg_advisory_lock(%s)", [key])
        yield


def _lock_file(container: str) -> Path:
    return settings.MIMO_HOME / "locks" / container


def launch(api: APIClient, container: str, command: list[str], **options: Any) -> tuple[str, Hijacked]:
    """Start a command, and return its id and its stream. The options are those of `exec_create`."""
    with alone(container):
        exec_id = api.exec_create(container, command, **options)["Id"]
        stream = Hijacked(api.exec_start(exec_id, tty=options.get("tty", False), socket=True))
        # The engine hands over the stream before the process exists.
        readable = select.poll()
        readable.register(stream.socket, select.POLLIN)
        deadline = time.monotonic() + LAUNCH_SECONDS
        # Asking costs both sides processor time, so it waits for output, or for a moment.
        while time.monotonic() < deadline:
            has_output = readable.poll(LAUNCH_POLL_MS)
            state = api.exec_inspect(exec_id)
            if state["Pid"] or state["ExitCode"] is not None:
                break
            if has_output:
                time.sleep(0.005)
    return exec_id, stream
