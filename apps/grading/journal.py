"""The judge's requests and replies, stored as they pass, so that a run which is cut short loses none."""

import hashlib
import json
from dataclasses import asdict, fields
from typing import Any

from apps.grading.graders.judge import Exchange
from apps.grading.models import Attempt, Submission


class StoredJournal:
    """Runs of one name take up each other's attempts, until a grade holds them."""

    def __init__(self, submission: Submission, run: str) -> None:
        self._key = {"submission": submission, "run": run}
        self._used: set[int] = set()

    def recall(self, request: dict[str, Any]) -> list[Exchange]:
        rows = Attempt.objects.filter(**self._key, digest=_digest(request)).defer("request")
        self._used |= {row.pk for row in rows}
        names = [field.name for field in fields(Exchange) if field.name != "request"]
        return [Exchange(request, **{name: getattr(row, name) for name in names}) for row in rows]

    def begin(self, exchange: Exchange) -> int:
        row = Attempt.objects.create(**self._key, digest=_digest(exchange.request), **asdict(exchange))
        self._used.add(row.pk)
        return row.pk

    def complete(self, number: int, exchange: Exchange) -> None:
        Attempt.objects.filter(pk=number).update(**asdict(exchange))

    def clear(self) -> None:
        """Within the transaction that stores them with a grade."""
        Attempt.objects.filter(pk__in=self._used).delete()


def _digest(request: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()
