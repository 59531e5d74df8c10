"""What the list page counts and orders by, for every task, held in memory until a task changes."""

from array import array
from collections.abc import Iterable, Iterator, MutableSequence
from dataclasses import dataclass, field
from functools import lru_cache

from apps.tasks import dialect
from apps.tasks.models import Standing, Task

COLUMNS = ("family", "language", "category", "programming_language", "standing")
NOWHERE = -1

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
    # By entry, its place or NOWHERE. A search reads most of it, and a dict's objects lie all over memory.
    by_entry: MutableSequence[int] = field(default_factory=list)

    def hits(self, entries: Iterable[int]) -> bytearray:
        """For each place, whether its entry is among these. An import may have written more since."""
        by_entry, end = self.by_entry, len(self.by_entry)
        hits = bytearray(len(self.ids) + 1)
        for entry in entries:
            if entry < end:
                hits[by_entry[entry]] = True
        del hits[NOWHERE]
        return hits

    def headed(self, mark: str, places: Iterable[int]) -> Iterator[int]:
        """Lazy, as a page needs only the first few, where the index would list them all."""
        headings = self.headings
        return (place for place in places if mark in headings[place])


def current() -> Roster:
    return _of(dialect.edition())


@lru_cache(maxsize=1)
def _of(edition: object) -> Roster:
    rows = list(Task.objects.order_by("pk").values_list("pk", "entry", "entry__heading", *COLUMNS))
    last_entry = max((row[1] or 0 for row in rows), default=0)
    roster = Roster(by_entry=array("i", [NOWHERE]) * (last_entry + 1))
    for place, row in enumerate(rows):
        task_id, entry, heading = row[:3]
        roster.ids.append(task_id)
        roster.headings.append(heading or "")
        roster.by_id[task_id] = place
        if entry is not None:
            roster.by_entry[entry] = place
        roster.group_at.append(roster.groups.setdefault(row[3:], len(roster.groups)))
        if row[-1] == Standing.SAMPLE:
            roster.samples.append(place)
    return roster
