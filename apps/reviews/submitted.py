"""A knowledge-work submission's workspace, for reading."""

from apps.grading.graders.rubric.evidence import ANSWER
from apps.grading.models import Effects, Grade
from apps.jobs.progress import silent
from apps.previews.cache import Recent
from apps.sandboxes import frozen
from apps.sandboxes.box import MIB

_workspaces: Recent[dict[str, bytes]] = Recent(128 * MIB)


def workspace_of(grade: Grade) -> dict[str, bytes]:
    """Most solvers change no file but the answer. The task's own folder then serves, with no engine."""
    submission = grade.submission
    folder, snapshot = submission.folder, submission.snapshot
    if folder is None:
        return {}
    if snapshot and _files_untouched(grade):
        snapshot = None
    source = (snapshot or folder).pk
    if (files := _workspaces.get(source)) is None:
        files = frozen.workspace_of(snapshot, silent) if snapshot else folder.files("workspace/")
        _workspaces.put(source, files, 1000 + sum(map(len, files.values())))
    return {**files, ANSWER: submission.answer.encode()}


def _files_untouched(grade: Grade) -> bool:
    effects = Effects.objects.filter(grade=grade).first()
    return effects is not None and not effects.content["files"]
