"""Daphne, with the jobs, the caretaker and the terminal recorder beside it in one process.

In a team the jobs and the engines' rounds are the workers'.
"""

import asyncio
import gc
import hashlib
import os
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from daphne.endpoints import build_endpoint_description_strings
from daphne.server import twisted_loop  # importing this installs Twisted's reactor
from django.conf import settings
from django.urls import get_resolver
from twisted.internet import reactor
from twisted.internet.defer import Deferred

from apps.api.ors import upkeep
from apps.episodes import notices
from apps.episodes.caretaker import DISK_SECONDS, TIDY_SECONDS, stand_in, taking_care, tending_engine
from apps.episodes.terminals.recorder import recorder
from apps.episodes.transitions import settling_apart
from apps.jobs.leases import in_turn
from apps.jobs.pool import SWEEP_SECONDS, running_jobs
from apps.reviews.batches import claims
from apps.sandboxes import enrolment
from apps.sandboxes.models import DEFAULT_ENGINE
from mimo_site.aborting import AbortingServer
from mimo_site.asgi import application
from mimo_site.bodies.limits import MESSAGE_LIMIT
from mimo_site.sqlite.base import pooling

HANDSHAKE_SECONDS = 20  # a server that has just started, on a busy machine, can need more than the usual 5
# A keystroke waits this long for a busy thread after each of its six system calls. Python's own is 5 ms.
SWITCH_SECONDS = 0.0005
NICE = -10
# Between collections. At Python's 700 a large page searches its own rows many times, and at 20,000 one
# collection holds up every keystroke.
YOUNG_OBJECTS = 3_000


def serve(host: str, port: int, on_ready: Callable[[], None]) -> None:
    # The same after a restart, so that the new process need not wait for the old one's leases to lapse.
    name = hashlib.sha256(f"{socket.gethostname()} {host} {port}".encode()).hexdigest()[:32]

    def stop_recording() -> Deferred[None]:
        return Deferred.fromFuture(asyncio.ensure_future(recorder.stop(), loop=twisted_loop))

    _settle_memory()
    _take_precedence()
    sys.setswitchinterval(SWITCH_SECONDS)
    notices.relay_to(twisted_loop)
    recording = twisted_loop.create_task(recorder.run(name))
    reactor.addSystemEventTrigger("before", "shutdown", stop_recording)  # type: ignore[arg-type]
    endpoints = build_endpoint_description_strings(host=host, port=port)
    with (
        pooling(),
        _standing_by() if settings.MIMO_TEAM else _working(),
        taking_care(),
        in_turn("claims", TIDY_SECONDS, claims.settle_all),
        in_turn("sessions", upkeep.ROUND_SECONDS, settling_apart(upkeep.make_round)),
    ):
        AbortingServer(
            application,
            endpoints=endpoints,
            ready_callable=on_ready,
            websocket_handshake_timeout=HANDSHAKE_SECONDS,
            websocket_max_message_size=MESSAGE_LIMIT,
            websocket_max_frame_size=MESSAGE_LIMIT,
        ).run()
    recording.cancel()


@contextmanager
def _working() -> Iterator[None]:
    with enrolment.Member(DEFAULT_ENGINE).reporting(), running_jobs(), tending_engine():
        yield


@contextmanager
def _standing_by() -> Iterator[None]:
    with (
        in_turn("jobs", SWEEP_SECONDS, enrolment.mind_jobs),
        in_turn("absent workers", DISK_SECONDS, stand_in),
    ):
        yield


def _take_precedence() -> None:
    """When the sandboxes want every processor, a keystroke must not queue behind them.

    Linux weighs a session against the containers, so `nice` would do nothing. A session that others share is
    left alone. Only root may do this, and a control group's weight overrules it.
    """
    if os.getsid(0) == os.getpid():
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(NICE))


def _settle_memory() -> None:
    """Load the views, and spare requests the search for garbage among what lives for ever."""
    get_resolver().check()
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)
