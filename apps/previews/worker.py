"""The process that parses documents. It loads the libraries once, and forks a limited child for each job."""

import gc
import os
import resource
import signal
import sys
import warnings
from contextlib import suppress

from apps.previews import frames
from apps.previews.formats import pdf, table
from apps.previews.frames import Parts
from apps.previews.limits import MIB, NoPreview


def _refusal(message: str) -> Parts:
    return {"refusal": message.encode(errors="replace")}


def _parse(job: Parts) -> Parts:
    seconds, memory = int(job["seconds"]), int(job["memory"])
    signal.alarm(seconds)  # with no handler, it also ends a library that is stuck in C
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    suffix = job["suffix"].decode()
    try:
        if "page" in job:
            return {"page": pdf.render(job["content"], int(job["page"]))}
        return table.read(suffix, job["content"])
    except NoPreview as refusal:
        return _refusal(str(refusal))
    except MemoryError:
        pass  # answered below, once the traceback has let go of the memory
    except Exception as error:  # each library has its own ways to fail on a damaged file
        cause = " ".join(str(error.__cause__ or error).split())[:160] or type(error).__name__
        return _refusal(f"This file is damaged, or is not what {suffix} says it is ({cause}).")
    return _refusal(f"This file needs more than {memory // MIB:,} MB of memory, the limit for a preview.")


def _in_child(job: Parts) -> Parts:
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.close(reading)
            os.dup2(2, 1)  # what a library prints must not pass for a reply
            frames.send(os.fdopen(writing, "wb"), _parse(job))
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as stream:
        reply = frames.receive(stream)
    if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGALRM:
        return _refusal(
            f"This file takes more than {int(job['seconds'])} s to read, the limit for a preview."
        )
    return reply or _refusal("This file stopped its reader. It is damaged, or needs too much memory.")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    gc.set_threshold(500_000)  # readers build millions of objects and free almost none
    os.nice(5)  # terminals come first
    with suppress(BrokenPipeError):
        while job := frames.receive(sys.stdin.buffer):
            frames.send(sys.stdout.buffer, _in_child(job))
