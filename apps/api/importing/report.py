"""What an import did."""

from collections import Counter

from pydantic import BaseModel

from apps.grading.models import Grade
from apps.plurals import counted

MAX_LISTED = 1000
UNGRADED = {"pending": "awaiting a verdict", "rejected": "not gradable", "fault": "with a grader fault"}


class Problem(BaseModel):
    file: str
    line: int | None  # none if it is the whole file's
    message: str

    def __str__(self) -> str:
        return f"{self.file}{f', line {self.line}' if self.line else ''}: {self.message}"


class Report(BaseModel):
    added: int = 0
    already_there: int = 0
    bad: int = 0  # lines that gave no submission
    untried: int = 0  # answers that met a fault before any grader
    unreadable: int = 0  # files
    statuses: Counter[str] = Counter()  # of the distinct submissions that the files name
    problems: list[Problem] = []
    unlisted: int = 0  # problems
    notes: list[str] = []

    def mention(self, file: str, line: int | None, message: object) -> None:
        if len(self.problems) < MAX_LISTED:
            self.problems.append(Problem(file=file, line=line, message=str(message)))
        else:
            self.unlisted += 1

    @property
    def summary(self) -> str:
        parts = [
            f"{self.added:,} added",
            f"{self.already_there:,} already there",
            counted(self.bad, "bad line"),
        ]
        if self.untried:
            parts.append(f"{self.untried:,} to try again")
        if self.unreadable:
            parts.append(counted(self.unreadable, "unreadable file"))
        return ", ".join(parts)

    @property
    def remarks(self) -> list[str]:
        return self.notes

    def as_text(self, *advice: str) -> str:
        """For the command line. `advice` follows the problems."""
        unlisted = [f"{self.unlisted:,} more problems are not listed."] if self.unlisted else []
        totals = [f"{words}." for words in (self.summary, self.grading) if words]
        return "\n".join([*map(str, self.problems), *unlisted, *advice, *self.remarks, *totals])

    @property
    def has_faults(self) -> bool:
        return bool(self.unreadable or self.untried or self.statuses[Grade.Status.FAULT])

    @property
    def grading(self) -> str:
        found = ((self.statuses[status], UNGRADED.get(status, status)) for status in Grade.Status.values)
        counts = ", ".join(f"{count:,} {words}" for count, words in found if count)
        return counts and f"Of {counted(self.statuses.total(), 'submission')}: {counts}"
