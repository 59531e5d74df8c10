"""Keeping a pause apart from the start of a command.

Docker 20.10 deadlocks if it freezes a container in which a command is half started: from then on even
inspecting, unpausing or removing that container never answers.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakValueDictionary

from docker import APIClient

from apps.sandboxes.engine.wire import Hijacked

LAUNCH_SECONDS = 30

_locks: WeakValueDictionary[str, Any] = WeakValueDictionary()
_finding = threading.Lock()


@contextmanager
def alone(container: str) -> Iterator[None]:
    """No command of this process starts in the container meanwhile."""
    with _finding:
        lock = _locks.setdefault(container, threading.Lock())
    with lock:
        yield


def launch(api: APIClient, container: str, command: list[str], **options: Any) -> tuple[str, Hijacked]:
    """Start a command, and return its id and its stream. The options are those of `exec_create`."""
    with alone(container):
        exec_id = api.exec_create(container, command, **options)["Id"]
        stream = Hijacked(api.exec_start(exec_id, tty=options.get("tty", False), socket=True))
        # The engine hands over the stream before the process exists.
        deadline = time.monotonic() + LAUNCH_SECONDS
        while time.monotonic() < deadline:
            state = api.exec_inspect(exec_id)
            if state["Pid"] or state["ExitCode"] is not None:
                break
            time.sleep(0.005)
    return exec_id, stream
