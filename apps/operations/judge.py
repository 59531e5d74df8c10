"""The judge's calls and tokens."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any

from django.db.models import Count, Q, Sum
from django.utils import timezone

from apps.grading.models import JudgeCall

DAYS = 30


@dataclass
class Tally:
    calls: int = 0
    failures: int = 0
    unfinished: int = 0
    unmeasured: int = 0  # calls of unknown usage
    tokens_in: int | None = None  # none until some call has told
    tokens_out: int | None = None
    callers: dict[str, int] = field(default_factory=dict)

    @property
    def tokens(self) -> tuple[int | None, int | None]:
        return self.tokens_in, self.tokens_out

    def add(self, row: Mapping[str, Any]) -> None:
        self.callers[row["caller"]] = self.callers.get(row["caller"], 0) + row["calls"]
        for name in ("calls", "failures", "unfinished", "unmeasured", "tokens_in", "tokens_out"):
            if row[name] is not None:
                setattr(self, name, (getattr(self, name) or 0) + row[name])


@dataclass
class Usage:
    days: int = DAYS
    by_model: dict[str, Tally] = field(default_factory=dict)
    by_day: dict[tuple[date, str], Tally] = field(default_factory=dict)


def usage() -> Usage:
    rows = (
        JudgeCall.objects.filter(day__gt=timezone.now().date() - timedelta(days=DAYS))
        .values("day", "model", "caller")
        .annotate(
            calls=Count("pk"),
            failures=Count("pk", filter=Q(failed=True)),
            unfinished=Count("pk", filter=Q(failed=None)),
            unmeasured=Count("pk", filter=Q(input_tokens=None) | Q(output_tokens=None)),
            tokens_in=Sum("input_tokens"),
            tokens_out=Sum("output_tokens"),
        )
        .order_by("-day", "model", "caller")
    )
    found = Usage()
    for row in rows:
        found.by_model.setdefault(row["model"], Tally()).add(row)
        found.by_day.setdefault((row["day"], row["model"]), Tally()).add(row)
    return found
