"""Listing the systems' tools, calling them, and reading the log of calls."""

import hashlib
import json
import tarfile
import uuid
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from apps.sandboxes.box import MIB
from apps.sandboxes.engine.containers import Container
from apps.sandboxes.errors import Missing
from apps.sandboxes.models import Sandbox
from apps.sandboxes.systems.channel import ask

# number, at, seconds, via, key, system, tool, arguments, is_error, result, truncated
Call = dict[str, Any]

CALL_SECONDS = 120
ANSWER_SECONDS = 60  # beyond what the request itself may take
LOG = "/var/lib/mimo-console/calls.jsonl"
BEGUN = "/var/lib/mimo-console/begun"
LOG_WHOLE_BYTES = 128 * MIB  # past this, long arguments and results are logged in part
MOST_CALLS = 50_000


def container_of(sandbox: Sandbox) -> Container:
    return Container(sandbox.systems_container, sandbox.engine)


def catalogue(sandbox: Sandbox) -> list[dict[str, Any]]:
    return ask(container_of(sandbox), "catalogue", ANSWER_SECONDS)


def call(
    sandbox: Sandbox,
    system: str,
    tool: str,
    arguments: dict[str, Any],
    *,
    key: str = "",
    via: str = "console",
) -> Call:
    """Calls with the same key run once, and all return the first one's record."""
    # A call with no key gets a token too, so that sending it again over a new relay does not repeat it.
    token = hashlib.sha256(key.encode(errors="replace")).hexdigest() if key else uuid.uuid4().hex
    details = {"system": system, "tool": tool, "arguments": arguments, "key": key, "via": via, "token": token}
    timeout = 2 * CALL_SECONDS + ANSWER_SECONDS  # It may wait for its turn behind a call that hangs.
    return _public(ask(container_of(sandbox), "call", timeout, **details))


def calls_after(sandbox: Sandbox, number: int, wait: float = 0) -> list[Call]:
    """The next batch of calls, in order. If there is none yet, wait that many seconds for one."""
    timeout = wait + ANSWER_SECONDS
    batch = ask(container_of(sandbox), "calls_after", timeout, number=max(number, 0), wait=wait)
    return [_public(each) for each in batch]


def logged_calls(sandbox: Sandbox, after: int) -> Iterator[Call]:
    """Every later call, read without the host's help, so also from a paused or stopped container."""
    container = container_of(sandbox)
    try:
        with container.export(LOG) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
            member = archive.next()
            lines = archive.extractfile(member) if member else None
            for line in islice(lines or (), max(after, 0), None):
                if line.endswith(b"\n"):
                    yield _public(json.loads(line))
    except Missing:  # A host that never ran has no log.
        if container.status() == "missing":
            raise


def running_calls(sandbox: Sandbox) -> Iterator[Call]:
    """Calls that had begun and not ended when the container was paused. They have no number or result."""
    with (
        suppress(Missing),
        container_of(sandbox).export(BEGUN) as stream,
        tarfile.open(fileobj=stream, mode="r|") as archive,
    ):
        for member in archive:
            if note := archive.extractfile(member):
                with suppress(ValueError):  # A half-written note's call never ran.
                    yield _public(json.load(note))


def _public(record: dict[str, Any]) -> Call:
    return {name: value for name, value in record.items() if name != "token"}
