"""A team's worker: the jobs and the rounds of one engine."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress

from django.db import DatabaseError
from django.db import connection as database

from apps.episodes.caretaker import ENGINE_SECONDS, IMAGE_SECONDS, tending_engine
from apps.jobs import broker
from apps.jobs.errors import Failure
from apps.jobs.leases import in_turn
from apps.jobs.pool import SWEEP_SECONDS, running_jobs
from apps.jobs.progress import Progress
from apps.jobs.runner import repeating
from apps.jobs.station import here
from apps.sandboxes import enrolment
from apps.sandboxes.engine import connection, discovery, private
from apps.sandboxes.errors import SandboxError
from mimo_site.setting_up import build_images

logger = logging.getLogger(__name__)


def local_address(progress: Progress) -> str:
    """Start this machine's engine if need be, and say where it listens, or would."""
    with suppress(SandboxError):
        private.ensure_running(progress, create=True)
    address = discovery.candidates()[-1] if connection.problem_of("") else connection.address()
    return address.url.replace("tcp://", "https://") if address.tls else address.url


def work(name: str, address: str, *, builds: bool, progress: Progress, stop: threading.Event) -> None:
    here.engine = name
    member, displaced = enrolment.Member(name, address), threading.Event()
    member.hindrance = enrolment.STARTING

    def give_way() -> None:
        displaced.set()
        stop.set()

    def get_ready() -> None:
        private.ensure_running(progress, create=True)
        enrolment.adopt()
        for problem in build_images(progress) if builds else ():
            logger.warning("%s", problem)
        member.hindrance = ""
        member.report()
        progress(f"The worker of the engine {name} is ready. Web processes reach the engine at {address}")

    with (
        member.reporting(give_way),
        running_jobs() as pool,
        tending_engine(),
        repeating(IMAGE_SECONDS, enrolment.adopt),
        in_turn("jobs", SWEEP_SECONDS, enrolment.mind_jobs),
    ):
        broker.listen(name, pool.add)
        threading.Thread(target=_persist, args=[get_ready, stop], daemon=True).start()
        stop.wait()
    if displaced.is_set():
        raise Failure(f"Another worker has taken the name {name}. Give each engine its own --name.")


def _persist(attempt: Callable[[], None], stop: threading.Event) -> None:
    """Jobs that need no engine run meanwhile."""
    said = ""
    while not stop.is_set():
        try:
            return attempt()
        except (SandboxError, DatabaseError) as error:
            if said != (said := str(error)):
                logger.warning("%s", error)
        finally:
            database.close()
        stop.wait(ENGINE_SECONDS)
