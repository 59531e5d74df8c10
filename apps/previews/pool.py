"""The server's side of the workers. They start on first use, and end when the server's pipe closes."""

import atexit
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from queue import Empty, LifoQueue

from apps.jobs.errors import Failure
from apps.previews import frames, limits
from apps.previews.frames import Parts

_ROOT = Path(__file__).resolve().parents[2]


class _Worker:
    process: subprocess.Popen[bytes] | None = None

    def ask(self, job: Parts) -> Parts:
        if self.process is None or self.process.poll() is not None:
            self.stop()
            self.process = subprocess.Popen(
                [sys.executable, "-m", "apps.previews.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=_ROOT,
                env={"OPENBLAS_NUM_THREADS": "1"},  # and none of the server's keys
                start_new_session=True,
            )
        assert self.process.stdin and self.process.stdout
        with suppress(BrokenPipeError):
            frames.send(self.process.stdin, job)
            if reply := frames.receive(self.process.stdout):
                return reply
        self.stop()
        raise Failure("The console's document reader stopped. Try again; if it recurs, see the server's log.")

    def stop(self) -> None:
        if self.process:
            with suppress(BrokenPipeError), self.process:
                self.process.kill()
        self.process = None


# Last in, first out: the second worker starts only when two jobs overlap.
_idle: LifoQueue[_Worker] = LifoQueue()
for _worker in [_Worker() for _ in range(limits.WORKERS)]:
    _idle.put(_worker)
    atexit.register(_worker.stop)


def run(suffix: str, content: bytes, page: int | None = None) -> Parts:
    job = {"suffix": suffix.encode(errors="replace"), "content": content}
    job |= {"seconds": b"%d" % limits.SECONDS, "memory": b"%d" % limits.MEMORY_BYTES}
    if page is not None:
        job["page"] = b"%d" % page
    try:
        worker = _idle.get(timeout=limits.SECONDS)
    except Empty:
        raise Failure("The console is busy reading other documents. Try again.") from None
    try:
        reply = worker.ask(job)
    finally:
        _idle.put(worker)
    if "refusal" in reply:
        raise limits.NoPreview(reply["refusal"].decode())
    return reply
