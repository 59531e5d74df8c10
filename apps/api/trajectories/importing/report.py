"""What an import of trajectories did."""

from apps.api.importing import report
from apps.plurals import counted


class Report(report.Report):
    """`bad` counts the files, and lines of files, that gave no episode."""

    ungradable: int = 0  # episodes with no work that could be graded
    unknown: list[str] = []  # the places of trajectories whose task is unknown

    @property
    def summary(self) -> str:
        parts = [
            f"{self.added:,} added",
            f"{self.already_there:,} already there",
            f"{self.bad:,} not imported",
        ]
        if self.untried:
            parts.append(f"{self.untried:,} to grade again")
        return ", ".join(parts)

    @property
    def remarks(self) -> list[str]:
        count = self.ungradable
        unread = f"{counted(count, 'episode')} can be read but not graded. Each one's page says why."
        return [*self.notes, unread] if count else self.notes
