"""Asking a language model for the constraints of music tasks that the patterns could not read."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from apps.grading.graders import endpoints
from apps.grading.graders.abc.options import MusicOptions
from apps.grading.graders.judge import Judge, Question, Ruling, Unusable
from apps.grading.meter import StoredMeter
from apps.grading.models import Caller
from apps.jobs.errors import Failure
from apps.jobs.progress import terminal_progress
from apps.tasks.models import TaskRevision
from apps.tasks.music import corrections, preparing

DEFAULTS = MusicOptions()


@dataclass
class Outcome:
    id: str
    status: str
    gaps: list[str]
    filled: dict[str, Any] = field(default_factory=dict)
    problem: str | None = None

    def __str__(self) -> str:
        filled = "; ".join(f"{name} {json.dumps(value)}" for name, value in self.filled.items())
        return f"{self.id}: {self.status}: {self.problem or filled or ', '.join(self.gaps)}"


def fill(
    revisions: list[TaskRevision], model: str, effort: str, *, again: bool, dry_run: bool
) -> Iterator[Outcome]:
    waiting = []
    for revision in revisions:
        if not (gaps := preparing.gaps(revision)):
            yield Outcome(revision.task_id, "complete", gaps)
        elif not again and default_storage.exists(_record_name(revision, "answered")):
            yield Outcome(revision.task_id, "answered before", gaps)
        elif dry_run:
            yield Outcome(revision.task_id, "to ask", gaps)
        else:
            waiting.append((revision, gaps))
    # Each batch is stored before the next is asked, so an interrupted run loses one batch at most.
    while waiting:
        judge = _judge()
        batch, waiting = waiting[: judge.parallel], waiting[judge.parallel :]
        with terminal_progress() as progress:
            progress(f"Asking {model} about {len(batch)} briefs, with {len(waiting):,} to follow")
            rulings = judge.ask([_question(revision, model, effort) for revision, _ in batch])
        yield from [_settle(*each, ruling, model) for each, ruling in zip(batch, rulings, strict=True)]
        if all(ruling.exchanges[-1].status != 200 for ruling in rulings):
            yield from (Outcome(revision.task_id, "not tried", gaps) for revision, gaps in waiting)
            return


def _judge() -> Judge:
    if not (endpoint := endpoints.configured()):
        raise Failure("No model is configured. Set OPENAI_API_KEY, or use --dry-run to list the gaps.")
    if endpoint.problem:
        raise Failure(endpoint.problem)
    meter = StoredMeter(Caller.CONSTRAINTS)
    return Judge(endpoint, settings.MIMO_JUDGE_TIMEOUT_SECONDS, settings.MIMO_JUDGE_PARALLEL, meter=meter)


def _question(revision: TaskRevision, model: str, effort: str) -> Question[dict[str, Any]]:
    spec = corrections.spec_of(revision)

    def parse(reply: str) -> dict[str, Any]:
        try:
            return preparing.believed(spec, reply)
        except preparing.Rejected as rejected:
            raise Unusable(str(rejected)) from None

    return Question(
        preparing.messages(spec), parse, model, DEFAULTS.max_tokens, effort, preparing.response_format()
    )


def _settle(revision: TaskRevision, gaps: list[str], ruling: Ruling[dict[str, Any]], model: str) -> Outcome:
    outcome = Outcome(revision.task_id, "failed", gaps, problem=ruling.exchanges[-1].problem or None)
    if ruling.verdict is not None:
        try:
            outcome.filled = preparing.fill(revision, ruling.verdict, model)
            outcome.status = "filled" if outcome.filled else "nothing found"
        except corrections.Refused as refused:
            outcome.problem = str(refused)
    record = json.dumps([asdict(exchange) for exchange in ruling.exchanges])
    default_storage.save(
        _record_name(revision, "failed" if outcome.problem else "answered"), ContentFile(record)
    )
    return outcome


def _record_name(revision: TaskRevision, result: str) -> str:
    return f"constraints/{revision.pk}/{result}.json"
