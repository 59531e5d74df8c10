"""Grading one submission of a run."""

from django.db import transaction
from django.utils import timezone

from apps.grading import grades, versions
from apps.grading.journal import StoredJournal
from apps.grading.models import Exchange, Grade, Submission
from apps.grading.trials import trial_of
from apps.grading.versions import Terms
from apps.jobs.errors import Failure
from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.lab.models.trying import Regrade, Run
from apps.lab.trying import flips, planning, scope

SUPERSEDED = "A later promotion changed the terms. Start a new regrade for those that are now in force."


def regrade(pk: int, progress: Progress) -> str:
    row = Regrade.objects.select_related("run", "version", "amendment").get(pk=pk)
    is_official = row.run.kind == Run.Kind.OFFICIAL
    terms = Terms(row.version, row.amendment, Grade.Kind.OFFICIAL if is_official else Grade.Kind.DRAFT)
    [(submission, _)] = scope.loaded({row.submission_id: terms})
    _require_in_force(submission, terms)
    source = planning.adoptable(submission, terms)
    journal = StoredJournal(submission, f"regrade {pk}")
    trial = trial_of(submission, terms, progress, journal)
    trial.earlier = planning.to_repeat(submission, terms, row.run.afresh)
    outcome = None if source else grades.outcome_of(submission, terms, trial)
    fault = outcome.summary if outcome and outcome.status == Grade.Status.FAULT else ""

    with transaction.atomic():
        if Regrade.objects.select_for_update().get(pk=pk).change:  # a job that lost its lease got there first
            return ""
        submission = Submission.objects.get(pk=submission.pk)
        _require_in_force(submission, terms)
        before = submission.grade
        assert before is not None
        job = Job.objects.create(kind=planning.JOB_OF_GRADE, state=Job.State.DONE, finished_at=timezone.now())
        if outcome:
            # A fault never displaces an official grade. The submission stays out of date, to be tried again.
            recorded = Terms(terms.version, terms.amendment, Grade.Kind.DRAFT) if fault else terms
            grades.record(job, submission, recorded, outcome, trial.steps, journal=journal)
        elif source:
            grades.adopt(job, source)
        own = Grade.objects.get(job=job)
        completed = own.rescored.filter(kind=Grade.Kind.OFFICIAL).last()  # by people's verdicts
        flips.note(row, before, completed or own)
        row.calls = Exchange.objects.filter(verdict__grade=own).count()
        row.save()
    return fault


def _require_in_force(submission: Submission, terms: Terms) -> None:
    if terms.kind == Grade.Kind.OFFICIAL and versions.official(submission) != terms:
        raise Failure(SUPERSEDED)
