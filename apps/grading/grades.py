"""Running a submission's grader, and storing what it found."""

import gzip
from collections.abc import Collection, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import asdict
from typing import TypeVar

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import models, transaction
from django.dispatch import Signal

from apps.families import support_for
from apps.grading import blame, versions
from apps.grading.graders import outcome as graders
from apps.grading.graders.judge import JudgeDown
from apps.grading.graders.outcome import Outcome
from apps.grading.journal import StoredJournal
from apps.grading.models import Caller, Effects, Exchange, Grade, Origin, Step, Submission, Verdict
from apps.grading.repeating import repeatable
from apps.grading.trials import spec_of, trial_of
from apps.jobs.errors import Failure
from apps.jobs.models import Job
from apps.jobs.outages import is_disk_full, outage_behind
from apps.jobs.progress import Progress
from apps.sandboxes.frozen import TooLarge
from apps.sandboxes.outages import minding_engine

Row = TypeVar("Row", bound=models.Model)

graded = Signal()  # grade; sent inside the transaction that inserts it
awaiting_judge = Signal()  # job, submission; the work was fit to grade, and only the judge is missing


def run_grader(
    job: Job,
    submission: Submission,
    progress: Progress,
    terms: versions.Terms | None = None,
    only: Collection[str] = (),
    like: Grade | None = None,
) -> None:
    """With `only`, the other items repeat comparable verdicts: those of `like`, or else the latest."""
    if Grade.objects.filter(job=job).exists():
        return
    journal = StoredJournal(submission, str(job.pk) if terms else Grade.Kind.OFFICIAL)
    terms = terms or versions.official(submission)
    counts = terms.kind == Grade.Kind.OFFICIAL and submission.origin != Origin.PROBE
    caller = Caller.GRADING if counts else Caller.LAB
    with ExitStack() as removals:
        trial = trial_of(submission, terms, progress, journal, job.may_wait, removals, caller)
        if only:
            trial.earlier = repeatable(submission, terms, only, like)
        try:
            outcome = outcome_of(submission, terms, trial, job)
        except JudgeDown:
            awaiting_judge.send(Job, job=job, submission=submission)
            raise
        record(job, submission, terms, outcome, trial.steps, journal=journal)


def outcome_of(
    submission: Submission, terms: versions.Terms, trial: graders.Trial, job: Job | None = None
) -> Outcome:
    """An outage is a fault, unless there is a `job` that can wait for it to end."""

    def grade(trial: graders.Trial) -> Outcome:
        return support_for(submission.task).grader(spec_of(submission, terms), trial)

    try:
        with minding_engine(job) if job else nullcontext():
            outcome = grade(trial)
    except TooLarge as excess:
        return Outcome("rejected", f"{excess} Delete some files, and submit again.")
    except Failure as failure:
        if is_disk_full(failure) or (job and job.may_wait and outage_behind(failure)):
            raise
        outcome = Outcome("fault", str(failure))
        if outage_behind(failure):
            return outcome
    if outcome.status == "fault" and submission.origin != Origin.PROBE:  # an audit has controls of its own
        return blame.traced(outcome, trial, grade)
    return outcome


@transaction.atomic
def adopt(job: Job, source: Grade) -> Grade:
    """An official grade that says what an earlier one did. Nothing is run, and the judge is not asked."""
    grade = _copy(source, job=job, kind=Grade.Kind.OFFICIAL)
    _store_verdicts(grade, [verdict.as_item() for verdict in source.verdicts.all()])
    for row in (*Effects.objects.filter(grade=source), *source.steps.all()):
        _copy(row, grade=grade)
    graded.send(Grade, grade=grade)
    return grade


def _copy(row: Row, **changes: object) -> Row:
    names = (field.name for field in row._meta.concrete_fields if not field.primary_key)
    return type(row)._default_manager.create(**{name: getattr(row, name) for name in names} | changes)


def record(
    job: Job,
    submission: Submission,
    terms: versions.Terms,
    outcome: Outcome,
    steps: list[graders.Step],
    based_on: Grade | None = None,
    journal: StoredJournal | None = None,
) -> None:
    """Insert the job's grade, unless an earlier run of the job did."""
    outputs = [_store_output(job, step) for step in steps]
    least, most = outcome.bounds or (outcome.reward, outcome.reward)
    with transaction.atomic():
        Job.objects.select_for_update().values("pk").get(pk=job.pk)
        if Grade.objects.filter(job=job).exists():
            return
        grade = Grade.objects.create(
            submission=submission,
            job=job,
            revision_id=submission.revision_id,
            grader_version=terms.version,
            amendment=terms.amendment,
            based_on=based_on,
            kind=terms.kind,
            status=outcome.status,
            reward=outcome.reward,
            reward_min=least,
            reward_max=most,
            summary=outcome.summary,
            exit_code=outcome.exit_code,
            counts=asdict(outcome.counts) if outcome.counts else None,
            warnings=[asdict(warning) for warning in outcome.warnings],
            in_the_way=list(outcome.in_the_way),
            breakdown=outcome.breakdown,
        )
        _store_verdicts(grade, outcome.items)
        if journal and outcome.items:
            journal.clear()
        if outcome.effects is not None:
            Effects.objects.create(grade=grade, content=outcome.effects)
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


def _store_verdicts(grade: Grade, items: Sequence[graders.Item]) -> None:
    verdicts = Verdict.objects.bulk_create(_verdict(grade, item) for item in items)
    for verdict, item in zip(verdicts, items, strict=True):
        if item.exchanges:
            Exchange.objects.bulk_create(Exchange(verdict=verdict, **asdict(each)) for each in item.exchanges)


def _verdict(grade: Grade, item: graders.Item) -> Verdict:
    return Verdict(
        grade=grade,
        item_id=item.id,
        item_hash=item.hash,
        score=item.score,
        weight=item.weight,
        detail=item.detail,
        method=item.method,
        tier=item.tier,
        question=item.question,
        anchor=item.anchor,
        mark=item.mark,
        reused_from_id=item.reused_from,
    )


def _store_output(job: Job, step: graders.Step) -> str:
    result = step.result
    cut = f"[The first {result.dropped:,} bytes were not kept.]\n".encode() if result.dropped else b""
    if not (text := cut + result.output + result.errors):
        return ""
    return default_storage.save(f"steps/{job.pk}/output.txt.gz", ContentFile(gzip.compress(text, 3)))
