"""One import: store each trajectory as an episode, then grade those that hold their final work."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice

from django.utils import timezone

from apps.api.importing.run import graded
from apps.api.importing.storing import Store
from apps.api.models import ImportedTrajectory, TrajectoryImport
from apps.api.trajectories.importing import grading, harbor, limits, matching, parsing, storing
from apps.api.trajectories.importing.files import File, Finding, Found
from apps.api.trajectories.importing.report import Report
from apps.episodes.errors import Refused
from apps.grading.models import Grade
from apps.jobs.errors import Failure
from apps.jobs.progress import Progress, silent

EVERY = ""  # in place of a file's name, among the tasks that the user has named
OFFERED = 200  # unknown trajectories that the report's page asks about
MENDED = "It was imported, with U+FFFD for each NUL or broken character, and with NaN and Infinity as text."


def run(record: TrajectoryImport, findings: Iterable[Finding], progress: Progress = silent) -> Report:
    """Saves the report on the record, also if it is interrupted."""
    work = _Import(record, progress)
    try:
        progress("Looking for trajectories")
        listed = list(islice(findings, limits.FILES + 1))
        if len(listed) > limits.FILES:
            raise Failure(f"An import takes at most {limits.FILES:,} files. Give them in parts.")
        for done, finding in enumerate(listed):
            progress("Reading", done, len(listed), "files")
            work.take(finding)
        if record.grades:
            work.grade()
        record.finished_at = timezone.now()
    finally:
        record.report = work.report.model_dump()
        record.save(update_fields=["report", "finished_at"])
    return work.report


@dataclass
class _Import:
    record: TrajectoryImport
    progress: Progress
    report: Report = field(default_factory=Report)
    places: dict[str, tuple[str, int | None]] = field(default_factory=dict)  # by fingerprint

    def take(self, finding: Finding) -> None:
        if not isinstance(finding, Found):
            return self._refuse(finding[0], None, finding[1])
        trial = harbor.Trial()
        if finding.result:
            try:
                trial = harbor.read(finding.result.read())
            except Failure as failure:
                return self._refuse(finding.result.name, None, failure)
            if finding.trajectory is None and trial.trial_name:
                ended = f" It ended with {trial.error}." if trial.error else ""
                self._refuse(
                    finding.result.name, None, Failure(f"Its trial has no agent/trajectory.json.{ended}")
                )
        if finding.trajectory:
            self._read(finding.trajectory, trial)

    def _read(self, file: File, trial: harbor.Trial) -> None:
        try:
            values = list(islice(parsing.values(file.read()), limits.TRAJECTORIES + 1))
            if len(values) > limits.TRAJECTORIES:
                raise Failure(f"A file holds at most {limits.TRAJECTORIES:,} trajectories. Split it.")
        except Failure as failure:
            return self._refuse(file.name, None, failure)
        for done, (line, value) in enumerate(values):
            if len(values) > 1:
                self.progress(f"Reading {file.name}", done, len(values), "trajectories")
            try:
                self._store(file.name, line, parsing.trajectory(value), trial)
            except Failure as failure:
                self._refuse(file.name, line, failure)

    def _store(self, file: str, line: int | None, parsed: parsing.Parsed, trial: harbor.Trial) -> None:
        named = self.record.tasks.get(_place(file, line)) or self.record.tasks.get(EVERY, "")
        task, how = matching.find(parsed.trajectory, trial, named)
        entry, is_new = storing.store(parsed.trajectory, trial, task, how, _place(file, line))
        self.record.trajectories.add(entry)
        self.places.setdefault(entry.pk, (file, line))
        self.report.added += is_new
        self.report.already_there += not is_new
        if named and named.lower() != task.pk.lower():
            self.report.mention(file, line, f"It went to {task.pk}, found {how}, and not to {named}.")
        if parsed.mended:
            self.report.mention(file, line, MENDED)

    def _refuse(self, file: str, line: int | None, failure: Failure) -> None:
        self.report.bad += 1
        self.report.mention(file, getattr(failure, "line", line), failure)
        if isinstance(failure, matching.UnknownTask) and len(self.report.unknown) < OFFERED:
            self.report.unknown.append(_place(file, line))

    def grade(self) -> None:
        store, ready = Store(self.record, self.progress), {}
        for done, key in enumerate(self.places):
            self.progress("Finding the answers", done, len(self.places), "trajectories")
            entry = ImportedTrajectory.objects.get(pk=key)
            if entry.episode.reason:
                self.report.ungradable += 1
                continue
            try:
                grading.prepare(entry, store)
            except Failure as failure:
                self._ungraded(key, failure)
                continue
            ready[key] = entry
            if entry.caution and entry.caution not in self.report.notes:
                self.report.notes.append(entry.caution)
        try:
            with closing(graded(list(ready), self.progress)) as outcomes:
                for key, outcome in outcomes:
                    grading.attach(ready.pop(key))
                    self._count(key, outcome)
        finally:
            for entry in ready.values():  # some may have got their grade before the interruption
                grading.attach(entry)

    def _count(self, key: str, outcome: Grade | Failure) -> None:
        if isinstance(outcome, Failure):
            return self._ungraded(key, outcome)
        self.report.statuses[outcome.status] += 1
        if outcome.status in (Grade.Status.FAULT, Grade.Status.REJECTED):
            self.report.mention(*self.places[key], f"It was imported, but has no reward. {outcome.summary}")

    def _ungraded(self, key: str, failure: Failure) -> None:
        self.report.ungradable += isinstance(failure, Refused)
        self.report.untried += not isinstance(failure, Refused)
        self.report.mention(*self.places[key], f"It was imported, but not graded. {failure}")


def _place(file: str, line: int | None) -> str:
    return f"{file}, line {line}" if line else file
