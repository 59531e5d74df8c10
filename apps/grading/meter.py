"""Counting the judge's calls where they are sent, so that each counts once, whoever keeps or repeats it."""

from dataclasses import dataclass

from django.utils import timezone

from apps.grading.graders.judge import Exchange
from apps.grading.models import Caller, JudgeCall


@dataclass(frozen=True)
class StoredMeter:
    caller: Caller

    def begin(self, model: str) -> int:
        return JudgeCall.objects.create(day=timezone.now().date(), model=model, caller=self.caller).pk

    def complete(self, number: int, exchange: Exchange) -> None:
        JudgeCall.objects.filter(pk=number).update(
            failed=bool(exchange.problem),
            input_tokens=exchange.input_tokens,
            output_tokens=exchange.output_tokens,
        )
