"""An audit's job: several tasks at once, until all are done, it is cancelled, or nothing will start."""

import threading
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from django.db import connection

from apps.jobs.errors import Cancelled, Failure
from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.jobs.queue import handler
from apps.lab.auditing import tidying
from apps.lab.auditing.examining import START, Examination
from apps.lab.models import Audit, ProbeRun, TaskAudit
from apps.sandboxes import placement

REPORT_SECONDS = 0.5
MOST_FAULTS = 20  # in a row, as when the registry's rate limit is reached


@handler("audit", "auditing", placement.any_engine)
def audit(job: Job, progress: Progress) -> None:
    audit = Audit.objects.get(pk=job.arguments["audit"])
    tidying.remove_leftovers(audit)
    total = audit.tasks.count()
    waiting = list(audit.tasks.filter(finished_at=None).order_by("-pk").values_list("pk", flat=True))
    running: set[Future[str]] = set()
    stopping = threading.Event()
    faults = 0
    with ThreadPoolExecutor(audit.workers, "audit") as pool:
        try:
            while waiting or running:
                progress("Auditing", total - len(waiting) - len(running), total, "tasks")
                while waiting and len(running) < audit.workers:
                    running.add(pool.submit(_examine, waiting.pop(), stopping))
                ended, running = wait(running, REPORT_SECONDS, FIRST_COMPLETED)
                for fault in map(Future.result, ended):
                    faults = faults + 1 if fault else 0
                    if faults >= MOST_FAULTS and waiting:
                        raise Failure(f"{faults} tasks in a row could not be started. {fault} Then resume.")
        finally:
            stopping.set()


def _examine(result_id: int, stopping: threading.Event) -> str:
    """Returns the fault that kept the task from starting, if one did."""

    def progress(label: str, done: int | None = None, total: int | None = None, unit: str = "") -> None:
        if stopping.is_set():
            raise Cancelled

    try:
        examination = Examination(TaskAudit.objects.get(pk=result_id), progress)
        examination.run()
    finally:
        connection.close()
    start = examination.runs.get(START)
    return start.note if start and start.state == ProbeRun.State.FAULT else ""
