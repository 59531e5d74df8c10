"""Running a submission's grader, and storing what it found."""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.dispatch import Signal

from apps.families import support_for
from apps.grading.graders import outcome as graders
from apps.grading.graders.outcome import Outcome, Trial
from apps.grading.models import Grade, GraderVersion, Step, Submission, Verdict
from apps.jobs.errors import Failure
from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.sandboxes.box import Box
from apps.sandboxes.freeze import image_of
from apps.sandboxes.preparation import prepare
from apps.sandboxes.scratch import scratch

graded = Signal()  # grade; sent inside the transaction that inserts it


def run_grader(job: Job, submission: Submission, progress: Progress) -> None:
    if Grade.objects.filter(job=job).exists():
        return
    trial = _trial(submission, progress)
    try:
        outcome = support_for(submission.task).grader(submission.revision.spec, trial)
    except Failure as failure:
        outcome = Outcome("fault", str(failure))
    record(job, submission, outcome, trial.steps)


def record(job: Job, submission: Submission, outcome: Outcome, steps: list[graders.Step]) -> None:
    """Insert the job's grade, unless an earlier run of the job did."""
    outputs = [_store_output(job, step) for step in steps]
    with transaction.atomic():
        Job.objects.select_for_update().get(pk=job.pk)
        if Grade.objects.filter(job=job).exists():
            return
        grade = Grade.objects.create(
            submission=submission,
            job=job,
            revision=submission.revision,
            grader_version=GraderVersion.objects.get_or_create(family=submission.task.family, number=1)[0],
            status=outcome.status,
            reward=outcome.reward,
            reward_min=outcome.reward,
            reward_max=outcome.reward,
            summary=outcome.summary,
            exit_code=outcome.exit_code,
            counts=asdict(outcome.counts) if outcome.counts else None,
            warnings=[asdict(warning) for warning in outcome.warnings],
            in_the_way=list(outcome.in_the_way),
        )
        Verdict.objects.bulk_create(
            Verdict(
                grade=grade, item_id=i.id, item_hash=i.hash, score=i.score, weight=i.weight, detail=i.detail
            )
            for i in outcome.items
        )
        Step.objects.bulk_create(
            Step(
                grade=grade,
                name=step.name,
                command=step.command,
                exit_code=step.result.exit_code,
                seconds=step.result.seconds,
                output=output,
            )
            for step, output in zip(steps, outputs, strict=True)
        )
        graded.send(Grade, grade=grade)


def _trial(submission: Submission, progress: Progress) -> Trial:
    snapshot = submission.snapshot
    stage = ""

    def say(label: str) -> None:
        nonlocal stage
        stage = label
        progress(label)

    @contextmanager
    def submitted() -> Iterator[Box]:
        assert snapshot is not None
        image = image_of(snapshot, progress)
        say(stage or "Starting a copy of the submission")
        with scratch(image, snapshot.sandbox.limits, heartbeat=lambda: progress(stage)) as container:
            yield container

    @contextmanager
    def original() -> Iterator[Box]:
        assert snapshot is not None
        sandbox = snapshot.sandbox
        image = prepare(
            snapshot.base, support_for(submission.task).set_up, sandbox.cwd, sandbox.limits, progress
        )
        with scratch(image, sandbox.limits) as container:
            yield container

    return Trial(submission.answer, submitted, original, say)


def _store_output(job: Job, step: graders.Step) -> str:
    result = step.result
    cut = f"[The first {result.dropped:,} bytes were not kept.]\n".encode() if result.dropped else b""
    if not (text := cut + result.output + result.errors):
        return ""
    return default_storage.save(f"steps/{job.pk}/output.txt.gz", ContentFile(gzip.compress(text, 3)))
