"""Putting the items that people have decided to another version of the judge."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from uuid import UUID

from django.db import transaction

from apps.accounts.models import User
from apps.decoding import as_text
from apps.grading import grades
from apps.grading.graders import outcome as graders
from apps.grading.models import Grade, GraderVersion, Origin, Submission
from apps.grading.trials import trial_of
from apps.grading.versions import Terms
from apps.jobs.progress import Progress
from apps.lab.models.trying import Reading, Run
from apps.lab.trying import planning, scope
from apps.lab.trying.calls import questions_of
from apps.reviews.agreement import cases
from apps.reviews.agreement.rows import is_reviewed, vote_rows
from apps.reviews.models import Item
from apps.tasks.rubrics import Rubric

HELD_OUT = 0.3  # of tasks. Changing it, or the hash, would show items that were hidden


def is_held_out(task_id: str) -> bool:
    return int.from_bytes(hashlib.sha256(task_id.encode()).digest()[:8]) < HELD_OUT * 2**64


@dataclass
class Plan:
    twice: bool
    readings: list[Reading] = field(default_factory=list)
    submissions: int = 0
    left_out: Counter[str] = field(default_factory=Counter)

    @property
    def held_out(self) -> int:
        return sum(reading.held_out for reading in self.readings)

    @property
    def calls(self) -> int:
        return len(self.readings) * (2 if self.twice else 1)

    @property
    def token(self) -> str:
        return f"{len(self.readings)}:{self.calls}"

    @property
    def gaps(self) -> list[tuple[int, str]]:
        return [(count, cases.ITEM_GAPS[reason]) for reason, count in self.left_out.items() if count]


def plan_of(version: GraderVersion, twice: bool, size: int, seed: int) -> Plan:
    plan = Plan(twice)
    items = Item.objects.filter(submission__task__family=version.family).exclude(
        submission__origin=Origin.DEMO
    )
    plan.left_out["stale"] = items.filter(is_reviewed(), stale=True).count()
    decided: dict[UUID, list[cases.Case]] = defaultdict(list)
    for case in cases.gather(vote_rows(items.filter(stale=False))):
        if (gap := case.gap(cases.SETTLED)) in ("", "no_judge"):
            decided[UUID(case.submission)].append(case)
        else:
            plan.left_out[gap] += 1
    terms = scope.Scope(version.family, version=version).terms()
    chosen = {id: terms[id] for id in scope.sample(decided.keys() & terms.keys(), size, seed)}
    for submission, its in scope.loaded(chosen):
        asked = questions_of(submission, its).hashes.items()
        current = [case for case in decided[submission.pk] if case.key in asked]
        plan.left_out["stale"] += len(decided[submission.pk]) - len(current)
        plan.submissions += bool(current)
        plan.readings += [_reading(case, submission, its) for case in current]
    return plan


def _reading(case: cases.Case, submission: Submission, terms: Terms) -> Reading:
    people, top = case.people(cases.SETTLED), 10 if case.scored else 1
    assert people is not None
    return Reading(
        item_id=int(case.item),
        amendment=terms.amendment,
        held_out=is_held_out(submission.task_id),
        people=people / top,
        before=None if case.judge is None else case.judge / top,
    )


@transaction.atomic
def start(version: GraderVersion, plan: Plan, words: str, author: User) -> Run:
    run = Run.objects.create(
        kind=Run.Kind.TUNING,
        family=version.family,
        version=version,
        scope=words,
        twice=plan.twice,
        calls=plan.calls,
        author=author,
    )
    for reading in plan.readings:
        reading.run = run
    Reading.objects.bulk_create(plan.readings, batch_size=scope.AT_ONCE)
    return planning.proceed(run, author)


def read(run: Run, submission_id: UUID, progress: Progress) -> str:
    """The family's own grader asks, so the prompt is the one that a grade would send."""
    readings = list(run.readings.filter(item__submission=submission_id, done=False).select_related("item"))
    if not readings or run.version is None:
        return ""
    submission = Submission.objects.get(pk=submission_id)
    terms = Terms(run.version, readings[0].amendment, Grade.Kind.DRAFT)
    trial = trial_of(submission, terms, progress)
    whole, wanted = trial.materials, {reading.item.item_id for reading in readings}

    @cache
    def narrowed() -> graders.Materials:
        """No rule runs, and with nothing to compare only a document needs a container."""
        materials = whole()
        rubric = Rubric(items=tuple(item for item in materials.rubric.items if item.id in wanted))
        return replace(materials, rubric=rubric, before=materials.after)

    trial.materials = narrowed
    outcomes = [grades.outcome_of(submission, terms, trial) for _ in range(2 if run.twice else 1)]
    with transaction.atomic():
        for reading in readings:
            found = _findings(reading.item.item_id, outcomes)
            Reading.objects.filter(pk=reading.pk, done=False).update(done=True, **found)
    return outcomes[0].summary if outcomes[0].status == Grade.Status.FAULT else ""


def _findings(item_id: str, outcomes: list[graders.Outcome]) -> Mapping[str, object]:
    given = [next((item for item in each.items if item.id == item_id), None) for each in outcomes]
    scores = [item.score if item else None for item in given]
    reason = given[0].detail if given[0] else outcomes[0].summary
    exchanges = [asdict(exchange) for item in given if item for exchange in item.exchanges]
    return {
        **dict(zip(("first", "second"), scores, strict=False)),
        "reason": as_text(reason),
        "exchanges": exchanges,
    }
