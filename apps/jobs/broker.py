"""Celery, which tells a worker at once to look at a job.

The job's row is the truth, and workers also read the rows every few seconds. So a message that Redis
forgets, or never gets, costs only that delay, and one that comes twice costs nothing.
"""

import logging
import threading
from collections.abc import Callable
from functools import cache
from queue import SimpleQueue
from uuid import UUID

from celery import Celery
from django.conf import settings
from kombu.exceptions import OperationalError

from apps.jobs.models import Job

logger = logging.getLogger(__name__)

LOOK = "mimo.look_at_job"
SOCKET_SECONDS = 5


def queue_of(engine: str) -> str:
    return f"mimo.engine.{engine}" if engine else "mimo.any"


def tell(job: Job) -> None:
    """Returns at once, so that no request waits for Redis."""
    _outbox().put((queue_of(job.engine), [str(job.pk), job.kind]))


def listen(engine: str, take: Callable[[Job], None]) -> None:
    """Hand each job that is named in the engine's queue, or the common one, to `take`, from now on."""
    app = _app()

    @app.task(name=LOOK, shared=False)
    def look(job_id: str, kind: str) -> None:
        take(Job(id=UUID(job_id), kind=kind))

    def consume() -> None:
        app.WorkController(
            hostname=f"mimo@{engine}",
            queues=[queue_of(engine), queue_of("")],
            pool_cls="solo",
            concurrency=1,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()

    app.set_default()
    app.finalize()
    threading.Thread(target=consume, name="celery", daemon=True).start()


@cache
def _app() -> Celery:
    app = Celery("mimo-console", broker=settings.REDIS_URL, fixups=[])
    app.conf.update(
        task_ignore_result=True,
        task_publish_retry=False,
        worker_enable_remote_control=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={"socket_connect_timeout": SOCKET_SECONDS, "socket_timeout": SOCKET_SECONDS},
    )
    return app


@cache
def _outbox() -> SimpleQueue[tuple[str, list[str]]]:
    outbox: SimpleQueue[tuple[str, list[str]]] = SimpleQueue()

    def send() -> None:
        while True:
            queue, arguments = outbox.get()
            try:
                _app().send_task(LOOK, arguments, queue=queue)
            except OperationalError as error:
                logger.info("Redis did not take a job, which its worker will find by itself: %s", error)
                while not outbox.empty():
                    outbox.get()
            except Exception:
                logger.exception("A job could not be sent to Celery")

    threading.Thread(target=send, name="celery-outbox", daemon=True).start()
    return outbox
