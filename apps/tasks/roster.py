"""What the list page counts and orders by, for every task, held in memory until a task changes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from apps.tasks import dialect
from apps.tasks.models import Standing, Task

COLUMNS = ("family", "language", "category", "programming_language", "standing")

Group = tuple[str, ...]


@dataclass(frozen=True)
class Roster:
    """Shared between requests, so only to be read. A task's place is its index in the order of ids."""

    ids: list[str] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)  # of the search entries
    groups: dict[Group, int] = field(default_factory=dict)  # a number for each set of values of COLUMNS
    group_at: list[int] = field(default_factory=list)
    samples: list[int] = field(default_factory=list)
    by_id: dict[str, int] = field(default_factory=dict)
    by_entry: dict[int, int] = field(default_factory=dict)

    def places(self, entries: Iterable[int]) -> list[int]:
        """In order. An import may have written entries since the roster was read."""
        by_entry = self.by_entry
        return sorted([by_entry[entry] for entry in entries if entry in by_entry])

    def headed(self, mark: str, places: Iterable[int]) -> Iterator[int]:
        """Lazy, as a page needs only the first few, where the index would list them all."""
        headings = self.headings
        return (place for place in places if mark in headings[place])


def current() -> Roster:
    return _of(dialect.edition())


@lru_cache(maxsize=1)
def _of(edition: object) -> Roster:
    roster = Roster()
    rows = Task.objects.order_by("pk").values_list("pk", "entry", "entry__heading", *COLUMNS)
    for place, row in enumerate(rows):
        roster.ids.append(row[0])
        roster.headings.append(row[2])
        roster.by_id[row[0]] = roster.by_entry[row[1]] = place
        roster.group_at.append(roster.groups.setdefault(row[3:], len(roster.groups)))
        if row[-1] == Standing.SAMPLE:
            roster.samples.append(place)
    return roster
