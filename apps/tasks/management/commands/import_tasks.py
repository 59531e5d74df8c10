from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.jobs.errors import Failure
from apps.jobs.progress import terminal_progress
from apps.tasks.importing import import_paths
from apps.tasks.importing.report import Report


class Command(BaseCommand):
    help = "Import tasks from a dataset folder or single files."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")

    def handle(self, *, paths: list[Path], **options: Any) -> None:
        try:
            with terminal_progress() as progress:
                record = import_paths(paths, progress)
        except Failure as failure:
            raise CommandError(failure) from None
        report = Report.model_validate(record.report)
        for line in [*report.bad_rows, *report.notes, f"{report.summary}."]:
            self.stdout.write(str(line))
