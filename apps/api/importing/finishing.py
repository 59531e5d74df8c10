"""Bringing a stored answer to its grade. Each step is a leased job, so two imports never both take it."""

from contextlib import suppress

from django.db import transaction

from apps.api import regrading
from apps.api.models import ImportedAnswer
from apps.episodes import headless
from apps.episodes.errors import Refused
from apps.episodes.performing import perform
from apps.grading.models import Origin, Submission
from apps.jobs import queue, runner
from apps.jobs.errors import Failure
from apps.jobs.models import Job
from apps.jobs.progress import Progress

APPLY = "apply_imported_patch"


def finish(fingerprint: str, progress: Progress) -> Submission:
    """Raises Refused if its patch does not apply, and Failure if it could not be tried."""
    job = None
    while job is None or job.state == Job.State.CANCELLED:  # another import's Cancel is not ours
        progress("Grading")
        if (job := _next_job(fingerprint)) is None:
            break
        _follow(job, progress)
    entry = ImportedAnswer.objects.select_related("submission").get(pk=fingerprint)
    if entry.submission:
        return entry.submission
    raise Refused(entry.refusal) if entry.refusal else Failure(job.error if job else "")


@transaction.atomic
def _next_job(fingerprint: str) -> Job | None:
    entry = ImportedAnswer.objects.select_for_update().get(pk=fingerprint)
    if entry.submission:
        return regrading.request(entry.submission)
    current = entry.revision.task.revision
    if entry.job and entry.job.is_open:
        return entry.job
    if entry.refusal and entry.revision == current:
        return None
    entry.revision, entry.refusal = current, ""
    entry.job = queue.enqueue(APPLY, answer=fingerprint)
    entry.save()
    return entry.job


def _follow(job: Job, progress: Progress) -> None:
    try:
        runner.finish(job, progress)
    finally:
        if job.is_open and job.kind == APPLY:  # a server has it, and it may be waiting for a sandbox
            queue.cancel(job)


def apply_patch(entry: ImportedAnswer, progress: Progress) -> None:
    row = ImportedAnswer.objects.filter(pk=entry.pk)
    try:
        submission = _left_by_a_crash(entry) or perform(
            entry.revision,
            Origin.IMPORT,
            entry.author_name,
            patch=entry.patch.encode(),
            answer=entry.answer,
            progress=progress,
            begun=lambda episode: row.update(episode=episode),
        )
    except Refused as refusal:
        row.update(refusal=str(refusal))
    else:
        row.update(submission=submission)


def _left_by_a_crash(entry: ImportedAnswer) -> Submission | None:
    if entry.episode is None:
        return None
    with suppress(Failure):
        headless.wait(entry.episode)
        headless.end(entry.episode)
    return entry.episode.submissions.first()
