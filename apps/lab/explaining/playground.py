"""Grading pasted work, as a probe."""

from django.db import transaction

from apps.accounts.models import User
from apps.episodes.models import Event
from apps.episodes.performing import perform
from apps.grading import grades, submissions, versions
from apps.grading.models import Grade, GraderVersion, Origin, Submission
from apps.jobs.errors import Failure
from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.jobs.queue import enqueue, handler
from apps.lab.models.explaining import Play
from apps.sandboxes import placement
from apps.tasks import folders
from apps.tasks.models import Amendment, Family, Task

ANSWER, PATCH, SCRIPT = Play.Kind.ANSWER, Play.Kind.PATCH, Play.Kind.SCRIPT
KINDS: dict[str, list[Play.Kind]] = {
    Family.CODE: [PATCH, SCRIPT],
    Family.TERMINAL: [SCRIPT, PATCH],
    Family.GENERAL: [ANSWER, SCRIPT],
    Family.MUSIC: [ANSWER],
}


@transaction.atomic
def begin(
    task: Task,
    author: User,
    kind: str,
    content: bytes,
    version: GraderVersion | None = None,
    amendment: Amendment | None = None,
) -> Play:
    return Play.objects.create(
        author=author,
        revision=task.revision,
        kind=kind,
        content=content,
        version=version,
        amendment=amendment,
        job=enqueue("play", owner=author),
    )


@handler("play", "grading", placement.any_engine, patient=True)
def run(job: Job, progress: Progress) -> None:
    """Work in a sandbox is handed in like any other, so under a draft it has an official grade as well."""
    play = Play.objects.get(job=job)
    if play.submission is None:
        play.submission = _answered(play, progress) if play.kind == ANSWER else _performed(play, progress)
        play.save(update_fields=["submission", "script_output"])
    submission = play.submission
    if play.version or play.amendment:
        try:
            terms = versions.draft_terms(submission, version=play.version, amendment=play.amendment)
        except ValueError as misfit:
            raise Failure(f"{misfit} Choose another draft.") from misfit
        grades.run_grader(job, submission, progress, terms)
    elif not submission.grades.exists():
        grades.run_grader(job, submission, progress)
    play.grade = Grade.objects.filter(job=job).first() or submission.grade
    play.save(update_fields=["grade"])


def _name(play: Play) -> str:
    return f"playground ({play.author.username[:130]})"


def _answered(play: Play, progress: Progress) -> Submission:
    task = play.revision.task
    folder = folders.obtain(task, progress) if folders.has_folder(task) else None
    return submissions.store(play.revision, Origin.PROBE, None, _name(play), answer=play.text, folder=folder)


def _performed(play: Play, progress: Progress) -> Submission:
    patch, script = (bytes(play.content), "") if play.kind == PATCH else (b"", play.text)
    submission = perform(
        play.revision, Origin.PROBE, _name(play), patch=patch, script=script, progress=progress, archive=False
    )
    calls = Event.objects.filter(episode__submissions=submission, kind="tool", data__name="bash")
    if script and (call := calls.order_by("pk").last()):
        play.script_output = (
            f"{call.data.get('output', '')}\n[Exit code {call.data.get('exit_code')}]".lstrip()
        )
    return submission
