"""Asking the host in a systems' container, over relays that are kept open between requests."""

import json
import threading
import time
from typing import Any

from apps.sandboxes.box import MIB
from apps.sandboxes.engine.containers import Container
from apps.sandboxes.engine.conversations import Conversation
from apps.sandboxes.errors import NotRunning, SandboxError

HOST_FOLDER = "/opt/mimo-console"
RELAY = ["python3", "-I", "-S", f"{HOST_FOLDER}/relay.py"]
MOST_REQUEST_BYTES, MOST_REPLY_BYTES = 8 * MIB, 64 * MIB
MOST_IDLE, IDLE_SECONDS = 4, 300
ATTEMPTS = 3


class _Pool:
    """Each container's idle relays, with when they were last used. A relay serves one request at a time."""

    def __init__(self) -> None:
        self._idle: dict[Container, list[tuple[float, Conversation]]] = {}
        self._lock = threading.Lock()
        self._sweeping = False

    def take(self, container: Container) -> Conversation:
        with self._lock:
            if idle := self._idle.get(container):
                return idle.pop()[1]
        return Conversation(container, RELAY)

    def keep(self, container: Container, relay: Conversation) -> None:
        with self._lock:
            idle = self._idle.setdefault(container, [])
            idle.append((time.monotonic(), relay))
            if len(idle) > MOST_IDLE:
                idle.pop(0)[1].close()
            if not self._sweeping:
                self._sweeping = True
                threading.Thread(target=self._sweep, name="systems-relays", daemon=True).start()

    def drop(self, container: Container) -> None:
        with self._lock:
            for _, relay in self._idle.pop(container, []):
                relay.close()

    def _sweep(self) -> None:
        while True:
            time.sleep(IDLE_SECONDS / 10)
            with self._lock:
                for idle in self._idle.values():
                    while idle and idle[0][0] < time.monotonic() - IDLE_SECONDS:
                        idle.pop(0)[1].close()
                self._idle = {container: idle for container, idle in self._idle.items() if idle}
                if not self._idle:
                    self._sweeping = False
                    return


pool = _Pool()


def ask(container: Container, action: str, timeout: float, **details: Any) -> Any:
    """The request is sent again if its relay has ended, so asking twice must do no more than asking once."""
    request = json.dumps({"action": action, **details}).encode() + b"\n"
    if len(request) > MOST_REQUEST_BYTES:
        raise SandboxError(f"The call is larger than {MOST_REQUEST_BYTES // MIB} MiB, so it was not made.")
    for _ in range(ATTEMPTS):
        try:
            reply = _exchange(container, request, timeout)
        except TimeoutError:
            break
        except OSError:
            pool.drop(container)  # What ended this relay has ended the others.
            continue
        if "error" in reply:
            raise SandboxError(reply["error"])
        return reply["value"]
    if container.status() != "running":
        raise NotRunning("The sandbox is not running.")
    raise SandboxError("The task's systems do not answer.")


def _exchange(container: Container, request: bytes, timeout: float) -> dict[str, Any]:
    relay = pool.take(container)
    try:
        line = relay.exchange(request, timeout, MOST_REPLY_BYTES)
        if not line.startswith(b"{"):  # The engine's own words, if the container stopped as the relay began.
            raise ConnectionError
    except BaseException:
        relay.close()
        raise
    pool.keep(container, relay)
    return json.loads(line)
