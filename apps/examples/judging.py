"""Grading an example by the real grader, with written verdicts in place of the judge, and written votes."""

from dataclasses import replace

from django.db import transaction
from django.utils import timezone

from apps.accounts.models import EXAMPLE_NAME, Role, User
from apps.examples.written import Example
from apps.grading import grades, versions
from apps.grading.graders.abc.grader import MUSICALITY
from apps.grading.graders.outcome import Item
from apps.grading.models import WRITTEN_LABEL, Grade, Submission
from apps.grading.trials import trial_of
from apps.jobs.errors import Failure
from apps.jobs.models import Job
from apps.jobs.progress import silent
from apps.reviews import queues, voting
from apps.sandboxes import placement
from apps.sandboxes.engine import connection

VOTE_LABEL = "Example vote."  # part of the stored reason, so that no page or export can lose it


def grade(submission: Submission, example: Example) -> None:
    """The grade, its place in the queue and its votes are stored together or not at all."""
    terms = versions.official(submission)
    trial = trial_of(submission, terms, silent)
    trial.judge, trial.earlier = None, _verdicts(submission, example)
    with connection.using("" if submission.snapshot else placement.least_busy()):
        outcome = grades.outcome_of(submission, terms, trial)
    if outcome.status == Grade.Status.FAULT:
        raise Failure(outcome.summary)
    with transaction.atomic():
        job = Job.objects.create(kind="grade_example", state=Job.State.DONE, finished_at=timezone.now())
        grades.record(job, submission, terms, outcome, trial.steps)
        _review(submission, example)


def _verdicts(submission: Submission, example: Example) -> list[Item]:
    """They are about the sample's own wording, so an item that a lead has reworded gets none."""
    asked = {MUSICALITY.id: replace(MUSICALITY, mark="")}
    if submission.folder:
        rubric = submission.folder.rubric
        asked = {item.id: Item(item.id, None, 0, "", item.hash, item.method) for item in rubric.items}
    return [
        replace(asked[id], score=judged.score, detail=f"{WRITTEN_LABEL} {judged.why}")
        for id, judged in example.items.items()
        if id in asked
    ]


def _review(submission: Submission, example: Example) -> None:
    if not (verdicts := list(queues.judged(submission).exclude(score=None))):
        return
    queues.add_examples(verdicts)
    for verdict in verdicts:
        item = voting.item_for(verdict)
        for number, vote in enumerate(example.items[verdict.item_id].votes, 1):
            voting.cast(item, reviewer(number), vote.says, f"{VOTE_LABEL} {vote.why}")


def reviewer(number: int) -> User:
    """Nobody else can take such a name, and nobody can activate the account."""
    name = f"{EXAMPLE_NAME}{number}"
    known = User.objects.filter(username=name).first()
    return known or User.objects.create_user(name, role=Role.REVIEWER, is_active=False)
