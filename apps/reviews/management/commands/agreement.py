import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.jobs.errors import Failure
from apps.reviews.agreement import reports, text
from apps.reviews.agreement.votes_file import SIZE_LIMIT


class Command(BaseCommand):
    help = "Measure the judge against people, from the stored votes or from a file of votes."

    def add_arguments(self, parser: CommandParser) -> None:
        about = "CSV, JSON Lines or Parquet with item, rater and verdict; the rater judge is the judge"
        parser.add_argument("file", nargs="?", type=Path, metavar="VOTES.csv", help=about)
        parser.add_argument("--json", action="store_true", dest="as_json", help="print one JSON object")

    def handle(self, *args: Any, file: Path | None, as_json: bool, **options: Any) -> None:
        report = reports.of_stored() if file is None else self._of_file(file)
        if as_json:
            self.stdout.write(json.dumps(report, ensure_ascii=False, allow_nan=False))
        else:
            self.stdout.write("\n".join([*text.lines(report), *report["warnings"]]).strip())

    def _of_file(self, file: Path) -> dict[str, Any]:
        try:
            with file.open("rb") as opened:
                return reports.of_file(opened.read(SIZE_LIMIT + 1), file.name)
        except OSError as error:
            raise CommandError(f"{file} cannot be read: {error.strerror}.") from None
        except Failure as error:
            raise CommandError(f"{file}: {error}") from None
