import os
import signal
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.api.exporting.formats import FORMATS
from apps.api.exporting.saving import save
from apps.api.exporting.tables import TABLES, Row, Selection
from apps.grading.models import Origin
from apps.reviews.models import Batch
from apps.tasks.models import Family

SUFFIXES = {f".{name}": name for name in FORMATS} | {".ndjson": "jsonl", ".pq": "parquet"}


class Command(BaseCommand):
    help = "Write episodes, grades, verdicts or votes. The result holds material that is hidden from solvers."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=list(TABLES))
        parser.add_argument("--format", choices=list(FORMATS), help="by default from the suffix, or jsonl")
        parser.add_argument("--output", "-o", default="-", metavar="PATH", help="by default standard output")
        parser.add_argument("--batch", metavar="NAME_OR_NUMBER")
        parser.add_argument("--family", choices=Family.values, default="")
        parser.add_argument("--origin", choices=Origin.values, default="")

    def handle(self, *args: Any, **options: Any) -> None:
        path = None if options["output"] == "-" else Path(options["output"]).expanduser()
        name, table = _format(options["format"], path), TABLES[options["kind"]]
        selection = Selection(_batch(options["batch"]), options["family"], options["origin"])
        if path is None and name == "parquet" and sys.stdout.isatty():
            raise CommandError("Parquet is not text. Give --output PATH, or redirect the output.")
        self.rows = 0
        blocks = FORMATS[name].write(table.columns, map(self._counted, table.slices(selection)))
        # So that a `kill` removes the partial file, as Ctrl-C does.
        before = signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
        try:
            if path:
                save(blocks, path)
                self.stderr.write(f"Wrote {self.rows:,} row{'s' * (self.rows != 1)} to {path}.", str)
            else:
                sys.stdout.buffer.writelines(blocks)
                sys.stdout.buffer.flush()
        except BrokenPipeError:  # as in `export | head`; Python would flush again on its way out
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            where = path or "standard output"
            raise CommandError(
                f"Cannot write to {where}: {error.strerror}. Choose another --output."
            ) from None
        finally:
            signal.signal(signal.SIGTERM, before)

    def _counted(self, rows: list[Row]) -> list[Row]:
        self.rows += len(rows)
        return rows


def _format(asked: str | None, path: Path | None) -> str:
    if path is None:
        return asked or "jsonl"
    implied = SUFFIXES.get(path.suffix.lower())
    if asked and implied and asked != implied:
        raise CommandError(f"--format is {asked}, but the file's name ends in {path.suffix}. Change one.")
    if name := asked or implied:
        return name
    raise CommandError(
        f"The name {path.name} gives no format. Add --format with one of: {', '.join(FORMATS)}."
    )


def _batch(name: str | None) -> Batch | None:
    if name is None:
        return None
    batches = list(Batch.objects.order_by("-pk"))
    for batch in [each for each in batches if each.name == name] + [e for e in batches if str(e.pk) == name]:
        return batch
    known = ", ".join(f"{each.pk} ({each.name})" for each in batches[:10])
    raise CommandError(
        f"No batch has the name or number {name!r}. "
        + (f"The latest are {known}." if known else "There are none yet.")
    )
