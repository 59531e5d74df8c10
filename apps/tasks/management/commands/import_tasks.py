from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.jobs.errors import Failure
from apps.jobs.progress import terminal_progress
from apps.tasks import splits
from apps.tasks.importing import import_paths
from apps.tasks.models import Import, Standing, Task
from apps.tasks.report import Report


class Command(BaseCommand):
    help = "Import tasks from a dataset folder, from single files or from the Hugging Face Hub."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="a folder or a file")
        parser.add_argument("--hub", action="store_true", help="download the four files that hold the tasks")
        parser.add_argument("--revision", help="with --hub: a branch, tag or commit (default: main)")
        parser.add_argument(
            "--exclusions-only", action="store_true", help="only apply excluded_tasks.txt again"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if [bool(options["paths"]), options["hub"], options["exclusions_only"]].count(True) != 1:
            raise CommandError("Give either paths, or --hub, or --exclusions-only.")
        if options["revision"] and not options["hub"]:
            raise CommandError("--revision needs --hub.")
        try:
            lines = self._exclude() if options["exclusions_only"] else self._import(options)
        except Failure as failure:
            raise CommandError(failure) from None
        self.stdout.write("\n".join(lines))

    def _exclude(self) -> list[str]:
        splits.reread_lists()
        remarks = splits.settle()
        return [*remarks, f"{Task.objects.filter(standing=Standing.EXCLUDED).count():,} excluded."]

    def _import(self, options: dict[str, Any]) -> list[str]:
        with terminal_progress() as progress:
            if options["hub"]:
                from apps.tasks.importing.hub import import_hub

                return _lines(import_hub(options["revision"] or "main", progress))
            return _lines(import_paths(options["paths"], progress))


def _lines(record: Import) -> list[str]:
    report = Report.model_validate(record.report)
    lines = [f"Bad row: {row}" for row in report.bad_rows]
    if report.bad > len(lines):
        lines.append(f"{report.bad - len(lines):,} more bad rows are not listed.")
    if record.hub_revision:
        lines.append(f"Revision {record.hub_revision}")
    return [*lines, *report.notes, f"{report.summary}."]
