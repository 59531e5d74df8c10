from collections import Counter

from pydantic import BaseModel, Field

MAX_LISTED = 1000


class BadRow(BaseModel):
    file: str
    row: int  # from 1
    id: str  # empty if the row has none that can be read
    problem: str  # names fields, and never quotes one

    def __str__(self) -> str:
        return f"{self.id or 'No id'} ({self.file}, row {self.row}): {self.problem}"


class Report(BaseModel):
    added: int = 0
    changed: int = 0
    returned: int = 0
    unchanged: int = 0
    dropped: int = 0
    bad: int = 0
    families: Counter[str] = Field(default_factory=Counter)  # good rows
    skipped: Counter[str] = Field(default_factory=Counter)
    bad_rows: list[BadRow] = Field(default_factory=list)  # the first MAX_LISTED
    notes: list[str] = Field(default_factory=list)

    def reject(self, row: BadRow) -> None:
        self.bad += 1
        if len(self.bad_rows) < MAX_LISTED:
            self.bad_rows.append(row)

    @property
    def summary(self) -> str:
        counts = [f"{self.added:,} added", f"{self.changed:,} changed", f"{self.unchanged:,} unchanged"]
        counts += [
            f"{getattr(self, name):,} {name}" for name in ("returned", "dropped") if getattr(self, name)
        ]
        if self.skipped:
            kinds = ", ".join(f"{count:,} {kind}" for kind, count in sorted(self.skipped.items()))
            counts.append(f"{self.skipped.total():,} skipped ({kinds})")
        if self.bad:
            counts.append(f"{self.bad:,} bad row{'s' * (self.bad > 1)}")
        return ", ".join(counts)
