"""Whether a failure is the task's own, and so a finding, or the console's, and so a fault."""

import re

from apps.grading.graders import test_patch
from apps.grading.graders.outcome import LEFT_OUT
from apps.grading.graders.rubric.scoring import UNKNOWN_METHOD
from apps.grading.models import Grade
from apps.jobs.errors import Failure
from apps.sandboxes import bases, helper_image
from apps.sandboxes.engine import facts
from apps.sandboxes.errors import Defective, SandboxError
from apps.sandboxes.scratch import LEAST_FREE
from apps.tasks import folders, samples

NO_SHELL = re.compile(r"exec\b.*(no such file|not found|format error|permission denied)", re.IGNORECASE)


def keeps_from_starting(failure: Failure) -> bool:
    """Set-up also fails on a full disk, which says nothing of the task."""
    if isinstance(failure, SandboxError):
        is_own = isinstance(failure, Defective) or NO_SHELL.search(str(failure)) is not None
        return is_own and facts.has_room(LEAST_FREE)
    return isinstance(failure, folders.BadFolder)


def is_unobtainable(image: str) -> bool:
    """It is named as one of the console's, which are never pulled, and `setup` builds no such image."""
    return image.startswith(bases.LOCAL_PREFIX) and image not in (helper_image.TAG, *samples.images())


def gave_no_reward(grade: Grade) -> bool:
    """A fault that the task's own patch, script or rubric caused, and that trying again would only repeat."""
    if grade.status != Grade.Status.FAULT:
        return False
    marks = {verdict.mark for verdict in grade.verdicts.all()}
    script_ended = grade.exit_code is not None
    return (
        script_ended
        or grade.summary == test_patch.BROKEN.summary
        or UNKNOWN_METHOD in marks
        or marks == {LEFT_OUT}
    )
