import json
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.api.importing import reading, run
from apps.api.importing.report import Report
from apps.api.models import AnswerImport
from apps.decoding import as_text
from apps.jobs.progress import terminal_progress
from apps.jobs.termination import exit_on_sigterm
from apps.sandboxes.engine.private import ensure_running
from apps.sandboxes.errors import NoEngine


class Command(BaseCommand):
    help = "Store and grade models' answers, from files with task_id, author, answer and optionally patch."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "files", nargs="+", type=Path, metavar="FILE", help=f"JSON Lines or CSV, at most {reading.LIMITS}"
        )
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    @exit_on_sigterm()
    def handle(self, *args: Any, **options: Any) -> None:
        paths: list[Path] = options["files"]
        record = AnswerImport.objects.create(name=", ".join(as_text(path.name) for path in paths)[:200])
        try:
            with terminal_progress() as progress:
                with suppress(NoEngine):  # an answer that needs one says so
                    ensure_running(progress, create=False)
                results = run.run(
                    record, [(as_text(str(path)), partial(_open, path)) for path in paths], progress
                )
        except KeyboardInterrupt:
            raise CommandError("Interrupted. Run the same command again to finish.", returncode=130) from None
        report = Report.model_validate(record.report)
        if options["json"]:
            printed = {"import": record.pk, **report.model_dump(), "submissions": results}
            self.stdout.write(json.dumps(printed, ensure_ascii=False))
        else:
            self.stdout.write(report.as_text())
        if report.has_faults or not results:
            raise SystemExit(1)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")
