"""Acting as a solver: from a patch, a script and an answer to a stored, graded submission."""

import time
from collections.abc import Callable
from contextlib import suppress

from apps.episodes import headless
from apps.episodes.errors import Refused
from apps.episodes.models import Episode
from apps.families import support_for
from apps.grading.models import Submission
from apps.jobs.errors import Cancelled
from apps.jobs.progress import Progress, silent
from apps.sandboxes.errors import SandboxesFull
from apps.tasks.models import Task, TaskRevision

WAIT_SECONDS = 0.5


def perform(
    revision: TaskRevision,
    origin: str,
    author_name: str,
    *,
    patch: bytes = b"",
    script: str = "",
    answer: str = "",
    progress: Progress = silent,
    begun: Callable[[Episode], object] = lambda episode: None,
    archive: bool = True,
) -> Submission:
    """Apply the patch, run the script and hand the work in, once there is a place for a sandbox.

    Raises Refused if the patch does not apply, and Failure if the work could not be done; neither stores a
    submission. The script's output is in the log of the episode, which `begun` is given once it exists.
    """
    task = Task.objects.get(pk=revision.task_id)
    task.revision = revision  # which need not be the current one
    if (patch or script) and support_for(task).set_up is None:
        raise Refused(f"{task.pk} has no sandbox for a patch or a script.")
    episode = _begin(task, origin, author_name, progress)
    try:
        begun(episode)
        headless.wait_until_ready(episode, progress)
        if patch:
            progress("Applying the patch")
            headless.apply_patch(episode, patch)
        if script:
            progress("Running the script")
            headless.run_file(episode, "bash", script.encode())
        progress("Submitting")
        return headless.hand_in(episode, answer, _to_the_end(progress)).submission
    finally:
        headless.end(episode, _to_the_end(progress), archive)


def _begin(task: Task, origin: str, author_name: str, progress: Progress) -> Episode:
    while True:
        with suppress(SandboxesFull):
            return headless.create(task, origin, author_name)
        progress("Waiting for a free sandbox")
        time.sleep(WAIT_SECONDS)


def _to_the_end(progress: Progress) -> Progress:
    """An episode whose grading was cancelled would hold its sandbox for ever."""

    def report(label: str, done: int | None = None, total: int | None = None, unit: str = "") -> None:
        with suppress(Cancelled):
            progress(label, done, total, unit)

    return report
