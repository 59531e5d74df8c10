"""Following a long engine call, such as a pull or a build, so that it can be given up at any moment."""

import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import docker
import requests
from docker.errors import DockerException
from docker.types import CancellableStream

from apps.sandboxes.engine.connection import CALL_SECONDS, address, engine

Event = dict[str, Any]
TICK_SECONDS = 0.25


def error_in(event: Event) -> str:
    return event.get("error") or event.get("errorDetail", {}).get("message", "")


@contextmanager
def following(call: Callable[[docker.APIClient], Iterable[Event]]) -> Iterator[Iterator[Event]]:
    """The call's events, with an empty one whenever it is silent. Leaving the block cancels it."""
    with engine() as shared:
        client = address().connect(CALL_SECONDS, shared.api_version)
    inbox: queue.SimpleQueue[Event | Exception | None] = queue.SimpleQueue()
    responses: list[requests.Response] = []
    left = threading.Event()
    # The SDK hides the response, and closing its socket is the only way to cancel.
    client.hooks["response"].append(lambda response, **options: responses.append(response))

    def hang_up() -> None:
        for response in responses:
            with suppress(AttributeError, OSError, DockerException):  # It may have closed by itself.
                CancellableStream(iter(()), response).close()

    def read() -> None:
        try:
            with client:
                for event in call(client):
                    if left.is_set():
                        hang_up()
                        break
                    inbox.put(event)
            inbox.put(None)
        except Exception as error:
            inbox.put(error)

    def events() -> Iterator[Event]:
        while True:
            try:
                item = inbox.get(timeout=TICK_SECONDS)
            except queue.Empty:
                item = {}
            if item is None:
                return
            if isinstance(item, Exception):
                raise item
            yield item

    threading.Thread(target=read, name="engine-events", daemon=True).start()
    try:
        yield events()
    finally:
        left.set()
        hang_up()
