"""What a run will cost, and starting it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from uuid import UUID

from django.db import transaction

from apps.accounts.models import User
from apps.grading.graders import endpoints
from apps.grading.graders.outcome import Item
from apps.grading.models import Grade, Submission
from apps.grading.repeating import repeatable
from apps.grading.versions import Terms
from apps.jobs.queue import enqueue
from apps.lab.models.trying import Regrade, Run
from apps.lab.trying import scope
from apps.lab.trying.calls import questions_of

JOB = "lab_run"
JOB_OF_GRADE = "lab_regrade"  # every grade names a job of its own


@dataclass
class Plan:
    chosen: Mapping[UUID, Terms]
    matching: int  # before sampling
    least: int = 0  # questions for the judge
    most: int = 0
    repeated: int = 0  # verdicts
    adopted: int = 0  # whole grades
    has_judge: bool = field(default_factory=lambda: endpoints.configured() is not None)

    @property
    def calls(self) -> int:
        return self.most if self.has_judge else 0

    @property
    def token(self) -> str:
        """A run starts only with the figures that its author was shown."""
        return f"{len(self.chosen)}:{self.calls}"


def plan_of(chosen: Mapping[UUID, Terms], matching: int, afresh: bool = False) -> Plan:
    plan = Plan(chosen, matching)
    for submission, terms in scope.loaded(chosen):
        if adoptable(submission, terms):
            plan.adopted += 1
            continue
        repeated = to_repeat(submission, terms, afresh)
        questions = questions_of(submission, terms, repeated)
        plan.repeated += len(repeated)
        plan.most += len(questions.hashes)
        plan.least += len(questions.hashes) * questions.certain
    return plan


def to_repeat(submission: Submission, terms: Terms, afresh: bool) -> list[Item]:
    """The official grade's verdicts come first, so that a flip comes from the change and not from noise."""
    return [] if afresh else repeatable(submission, terms, first=submission.grade)


def adoptable(submission: Submission, terms: Terms) -> Grade | None:
    """The result last seen under these official terms: a run's, or an official one from before an undo."""
    if terms.kind != Grade.Kind.OFFICIAL:
        return None
    seen = (
        grade
        for grade in submission.grades.all()
        if scope.is_under(grade, terms)
        and grade.status in (Grade.Status.GRADED, Grade.Status.REJECTED)
        and grade.based_on_id is None
        and (grade.kind == Grade.Kind.OFFICIAL or grade.job.kind == JOB_OF_GRADE)
    )
    return max(seen, key=lambda grade: grade.pk, default=None)


@transaction.atomic
def start(where: scope.Scope, plan: Plan, words: str, afresh: bool, author: User) -> Run:
    run = Run.objects.create(
        kind=Run.Kind.OFFICIAL if where.is_official else Run.Kind.DRAFT,
        family=where.family,
        task=where.task,
        version=where.version,
        amendment=where.amendment,
        scope=words,
        afresh=afresh,
        calls=plan.calls,
        author=author,
    )
    rows = (
        Regrade(run=run, submission_id=id, version=terms.version, amendment=terms.amendment)
        for id, terms in plan.chosen.items()
    )
    Regrade.objects.bulk_create(rows, batch_size=scope.AT_ONCE)
    return proceed(run, author)


@transaction.atomic
def proceed(run: Run, owner: User) -> Run:
    """Queue what is left of it, unless a job is at it."""
    run = Run.objects.select_for_update().get(pk=run.pk)
    if not (run.job and run.job.is_open):
        run.job = enqueue(JOB, owner=owner, run=run.pk)
        run.save(update_fields=["job"])
    return run
