"""Going through a run's submissions, a few at a time."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from django.conf import settings
from django.db import connection

from apps.jobs.errors import Cancelled, Failure
from apps.jobs.progress import Progress

T = TypeVar("T")
FAULTS_IN_A_ROW = 20  # by then the judge or the engine is down, and the rest would be wasted


def work_through(
    left: Sequence[T], total: int, work: Callable[[T, Progress], str], progress: Progress
) -> None:
    """`work` returns the cause of a fault, if it met one. Whatever it raises stops the others."""
    stop, lock, waiting = threading.Event(), threading.Lock(), iter(left)
    done, faults = total - len(left), 0

    def watch(label: str, done: int | None = None, total: int | None = None, unit: str = "") -> None:
        if stop.is_set():
            raise Cancelled

    def take() -> T | None:
        with lock:
            return None if stop.is_set() else next(waiting, None)

    def worker() -> None:
        nonlocal done, faults
        try:
            while (each := take()) is not None:
                fault = work(each, watch)
                with lock:
                    done, faults = done + 1, faults + 1 if fault else 0
                    if faults >= FAULTS_IN_A_ROW and done < total:
                        raise Failure(f"Stopped after {faults} faults in a row. The last: {fault}")
        except Cancelled:
            pass
        except BaseException:
            stop.set()
            raise
        finally:
            connection.close()

    with ThreadPoolExecutor(settings.MIMO_GRADING_WORKERS) as pool:
        workers = [pool.submit(worker) for _ in range(settings.MIMO_GRADING_WORKERS)]
        try:
            while True:
                progress("Grading", done, total, "submissions")
                if not wait(workers, timeout=0.3).not_done:
                    break
        finally:
            stop.set()
    for each in workers:
        each.result()
