"""One import: read the files, store their answers, and grade whichever of them lack a grade."""

import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass
from typing import IO, Any

from django.conf import settings
from django.db import connection
from django.utils import timezone

from apps.api.importing import finishing, reading
from apps.api.importing.report import Report
from apps.api.importing.rows import row_of
from apps.api.importing.storing import Store
from apps.api.models import AnswerImport
from apps.episodes.errors import Refused
from apps.grading.models import Grade
from apps.jobs.errors import Cancelled, Failure
from apps.jobs.progress import Progress, silent

EXCEL_CELL = 32_767  # characters
POLL_SECONDS = 0.3
SLOW_SECONDS = 5  # after which the progress says what an answer waits for

Source = tuple[str, Callable[[], IO[bytes]]]  # a file's name, and how to open it


@dataclass(frozen=True)
class Line:
    file: str
    number: int
    counted: bool  # as added or already there; one whose patch has yet to be tried is not


def run(record: AnswerImport, sources: Sequence[Source], progress: Progress = silent) -> list[dict[str, Any]]:
    """Saves the report on the record, also if it is interrupted, and returns each submission's result."""
    report, store = Report(), Store(record, progress)
    lines: dict[str, list[Line]] = {}
    results = []
    try:
        for name, opener in sources:
            for fingerprint, line in _store_file(name, opener, store, report, progress):
                lines.setdefault(fingerprint, []).append(line)
        report.notes += store.notes()
        _save(record, report)
        with closing(graded(list(lines), progress)) as outcomes:
            for fingerprint, outcome in outcomes:
                _count(report, lines[fingerprint], outcome)
                if isinstance(outcome, Grade):
                    results.append(_result(lines[fingerprint][0], outcome))
        record.finished_at = timezone.now()
    finally:
        _save(record, report)
    return results


def _store_file(
    name: str, opener: Callable[[], IO[bytes]], store: Store, report: Report, progress: Progress
) -> Iterator[tuple[str, Line]]:
    progress(f"Reading {name}")
    try:
        with opener() as file:
            records = reading.records(name, file.read(reading.FILE_LIMIT + 1))
    except (Failure, OSError) as error:
        report.unreadable += 1
        report.mention(
            name, None, f"It cannot be read: {error.strerror}." if isinstance(error, OSError) else error
        )
        return
    for done, (number, values) in enumerate(records):
        progress(f"Storing {name}", done, len(records), "rows")
        try:
            if isinstance(values, Failure):
                raise values
            row = row_of(values)
            entry, is_new = store.add(row)
        except Failure as failure:
            report.bad += 1
            report.mention(name, number, failure)
            continue
        if EXCEL_CELL in (len(str(values["answer"])), len(str(values["patch"]))):
            report.mention(
                name,
                number,
                f"It was taken, but may be cut off: Excel keeps {EXCEL_CELL:,} characters of a cell.",
            )
        if counted := entry.submission_id is not None:
            report.added += is_new
            report.already_there += not is_new
        yield entry.pk, Line(name, number, counted)


def graded(fingerprints: list[str], progress: Progress) -> Generator[tuple[str, Grade | Failure], None, None]:
    stopping = threading.Event()
    stages: dict[str, str] = {}

    def grade(fingerprint: str) -> Grade | Failure:
        def listen(label: str, done: int | None = None, total: int | None = None, unit: str = "") -> None:
            stages[fingerprint] = label
            if stopping.is_set():
                raise Cancelled

        try:
            found = finishing.finish(fingerprint, listen).grade
            return found or Failure("It is stored, but has no grade. Import it again.")
        except Failure as failure:
            return failure
        finally:
            connection.close()

    pool = ThreadPoolExecutor(settings.MIMO_GRADING_WORKERS, "import")
    try:
        futures = [pool.submit(grade, fingerprint) for fingerprint in fingerprints]
        for done, (fingerprint, future) in enumerate(zip(fingerprints, futures, strict=True)):
            progress("Grading", done, len(futures), "answers")
            slow_at = time.monotonic() + SLOW_SECONDS
            while not wait([future], POLL_SECONDS).done:
                stage = stages.get(fingerprint) if time.monotonic() > slow_at else None
                progress(stage or "Grading", done, len(futures), "answers")
            yield fingerprint, future.result()
    finally:
        stopping.set()
        pool.shutdown(cancel_futures=True)


def _count(report: Report, lines: list[Line], outcome: Grade | Failure) -> None:
    uncounted = [line for line in lines if not line.counted]
    if isinstance(outcome, Failure):
        if isinstance(outcome, Refused):
            report.bad += len(uncounted)
        else:
            report.untried += 1
        for line in lines:
            report.mention(line.file, line.number, outcome)
        return
    if uncounted:
        report.added += 1
        report.already_there += len(uncounted) - 1
    report.statuses[outcome.status] += 1
    if outcome.status in (Grade.Status.FAULT, Grade.Status.REJECTED):
        report.mention(lines[0].file, lines[0].number, f"It is stored, but has no reward. {outcome.summary}")


def _result(line: Line, grade: Grade) -> dict[str, Any]:
    return {
        "file": line.file,
        "line": line.number,
        "id": grade.submission.task_id,
        "author": grade.submission.author_name,
        "submission": str(grade.submission_id),
        **{name: getattr(grade, name) for name in ("status", "reward", "reward_min", "reward_max")},
    }


def _save(record: AnswerImport, report: Report) -> None:
    report.problems.sort(key=lambda problem: (problem.file, problem.line or 0))
    record.report = report.model_dump()
    record.save(update_fields=["report", "finished_at"])
