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
        source = parser.add_mutually_exclusive_group()
        source.add_argument("file", nargs="?", type=Path, metavar="VOTES.csv", help=about)
        source.add_argument("--examples", action="store_true", help="only the examples of `setup --demo`")
        parser.add_argument("--json", action="store_true", dest="as_json", help="print one JSON object")

    def handle(self, *args: Any, file: Path | None, examples: bool, as_json: bool, **options: Any) -> None:
        report = self._of_file(file) if file else self._of_stored(examples)
        if as_json:
            self.stdout.write(json.dumps(report, ensure_ascii=False, allow_nan=False))
        else:
            self.stdout.write("\n".join([*text.lines(report), *report["warnings"]]).strip())

    def _of_stored(self, examples: bool) -> dict[str, Any]:
        try:
            return reports.of_examples() if examples else reports.of_stored()
        except Failure as error:
            raise CommandError(error) from None

    def _of_file(self, file: Path) -> dict[str, Any]:
        try:
            with file.open("rb") as opened:
                return reports.of_file(opened.read(SIZE_LIMIT + 1), file.name)
        except OSError as error:
            raise CommandError(f"{file} cannot be read: {error.strerror}.") from None
        except Failure as error:
            raise CommandError(f"{file}: {error}") from None
