"""Choosing a batch's tasks, and what can be said of them before it is made."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from apps.accounts.models import User
from apps.jobs.errors import Failure
from apps.reviews.batches.offering import WITHDRAWN
from apps.reviews.models import Batch, BatchTask
from apps.tasks import browsing
from apps.tasks.models import Family, Standing, Task

UNKNOWN = "unknown"


class Row(NamedTuple):
    id: str
    family: str
    language: str
    standing: str


@dataclass(frozen=True)
class Choice:
    tasks: list[Row]  # in the order that they are given out
    criteria: dict[str, Any]
    left_out: dict[str, list[str]] = field(default_factory=dict)  # ids: unknown, dropped and excluded
    repeats: int = 0

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.tasks, self.left_out)).encode()).hexdigest()

    @property
    def samples(self) -> int:
        return sum(row.standing == Standing.SAMPLE for row in self.tasks)

    @property
    def families(self) -> list[tuple[str, int]]:
        return [
            (Family(name).label, size) for name, size in Counter(r.family for r in self.tasks).most_common()
        ]


@dataclass(frozen=True)
class Readership:
    language: str
    tasks: int
    readers: int


def rows_of(tasks: QuerySet[Task]) -> list[Row]:
    return [Row(*values) for values in tasks.values_list(*Row._fields)]


def from_filter(selection: browsing.Selection, query: str, size: int | None = None, seed: int = 0) -> Choice:
    """Ordered by a hash of the seed and the id: alike on any database, and any first part is a sample."""
    rows = rows_of(browsing.matches(selection))
    rows.sort(key=lambda row: hashlib.sha256(f"{seed}:{row.id}".encode()).digest())
    usable = [row for row in rows if row.standing not in WITHDRAWN]
    if size is None:
        return Choice(usable, {"source": "filter", "query": query}, _withdrawn(rows))
    if size > len(usable):
        raise Failure(f"The filter has only {len(usable):,} to draw from. Take fewer, or widen the filter.")
    criteria = {"source": "sample", "query": query, "size": size, "seed": seed, "among": len(usable)}
    return Choice(usable[:size], criteria, _withdrawn(rows))


def from_ids(ids: Sequence[str], catalogue: Sequence[Row]) -> Choice:
    by_id = {row.id.lower(): row for row in catalogue} | {row.id: row for row in catalogue}
    found = [by_id.get(each) or by_id.get(each.lower()) or Row(each, "", "", UNKNOWN) for each in ids]
    rows = list(dict.fromkeys(found))
    usable = [row for row in rows if row.standing not in (UNKNOWN, *WITHDRAWN)]
    return Choice(usable, {"source": "ids"}, _withdrawn(rows), len(found) - len(rows))


def readership(languages: Iterable[str]) -> list[Readership]:
    """From the language of each task."""
    team = list(User.objects.filter(is_active=True).values_list("languages", flat=True))
    return [
        Readership(browsing.LANGUAGES.get(code, code), size, sum(code in read for read in team))
        for code, size in Counter(languages).most_common()
    ]


@transaction.atomic
def create(batch: Batch, choice: Choice) -> Batch:
    batch.criteria = choice.criteria
    batch.save()
    BatchTask.objects.bulk_create((BatchTask(batch=batch, task_id=row.id) for row in choice.tasks), 5000)
    return batch


def _withdrawn(rows: Sequence[Row]) -> dict[str, list[str]]:
    kinds = (UNKNOWN, Standing.DROPPED.value, Standing.EXCLUDED.value)
    return {kind: ids for kind in kinds if (ids := [row.id for row in rows if row.standing == kind])}
