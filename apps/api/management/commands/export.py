import os
import sys
import uuid
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.api.exporting.formats import FORMATS
from apps.api.exporting.saving import save
from apps.api.exporting.tables import TABLES, Row, Selection
from apps.api.trajectories.exporting import files as trajectories
from apps.episodes.models import Episode
from apps.grading.models import Origin
from apps.jobs.errors import Failure
from apps.jobs.progress import terminal_progress
from apps.jobs.termination import exit_on_sigterm
from apps.lab.health.exporting import exclusion_list, saving
from apps.reviews.models import Batch
from apps.tasks import exclusions
from apps.tasks.models import Family

TASKS, EXCLUSIONS = "tasks", "exclusions"
TRAJECTORY_FORMATS = (*trajectories.FORMATS, "json")
ALL_FORMATS = list(dict.fromkeys([*FORMATS, *TRAJECTORY_FORMATS]))
FILTERS = ("format", "batch", "family", "origin")
OPTIONS = {**dict.fromkeys(TABLES, FILTERS), trajectories.KIND: (*FILTERS, "episode")}
SUFFIXES = {f".{name}": name for name in ALL_FORMATS} | {".ndjson": "jsonl", ".pq": "parquet"}


class Command(BaseCommand):
    help = (
        "Write episodes, grades, verdicts, votes or trajectories; the mended tasks; or excluded_tasks.txt. "
        "The result holds material that is hidden from solvers."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=[*TABLES, trajectories.KIND, TASKS, EXCLUSIONS])
        parser.add_argument("--format", choices=ALL_FORMATS, help="by default from the suffix, or jsonl")
        parser.add_argument("--output", "-o", default="-", metavar="PATH", help="by default standard output")
        parser.add_argument("--batch", metavar="NAME_OR_NUMBER", help="only this batch's")
        parser.add_argument("--family", choices=Family.values, default="", help="only this family's")
        parser.add_argument("--origin", choices=Origin.values, default="", help="only work of this origin")
        parser.add_argument("--episode", type=uuid.UUID, metavar="ID", help="only this one's trajectory")

    @exit_on_sigterm()
    def handle(self, *args: Any, **options: Any) -> None:
        path = None if options["output"] == "-" else Path(options["output"]).expanduser()
        kind = options["kind"]
        allowed = OPTIONS.get(kind, ())
        if given := [name for name in (*FILTERS, "episode") if options[name] and name not in allowed]:
            raise CommandError(f"--{given[0]} does not apply to {kind}. Leave it out.")
        try:
            others = {TASKS: self._tasks, EXCLUSIONS: self._exclusions, trajectories.KIND: self._trajectories}
            others.get(kind, self._table)(path, options)
        except Failure as failure:
            raise CommandError(str(failure)) from None
        except BrokenPipeError:  # as in `export | head`; Python would flush again on its way out
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            where = path or "standard output"
            raise CommandError(
                f"Cannot write to {where}: {error.strerror}. Choose another --output."
            ) from None

    def _table(self, path: Path | None, options: dict[str, Any]) -> None:
        name, table = _format(options["format"], path, list(FORMATS)), TABLES[options["kind"]]
        selection = Selection(_batch(options["batch"]), options["family"], options["origin"])
        if path is None and name == "parquet" and sys.stdout.isatty():
            raise CommandError("Parquet is not text. Give --output PATH, or redirect the output.")
        self.rows = 0
        self._write(FORMATS[name].write(table.columns, map(self._counted, table.slices(selection))), path)

    def _trajectories(self, path: Path | None, options: dict[str, Any]) -> None:
        name = _format(options["format"], path, TRAJECTORY_FORMATS)
        chosen = trajectories.chosen(
            Selection(_batch(options["batch"]), options["family"], options["origin"])
        )
        if options["episode"] and not (chosen := chosen.filter(pk=options["episode"])).exists():
            raise CommandError(f"No episode {options['episode']} matches. Check the id and the filters.")
        if name == "json" and not options["episode"]:
            raise CommandError("A .json file holds one trajectory. Add --episode ID, or use jsonl or zip.")
        if path is None and name == "zip" and sys.stdout.isatty():
            raise CommandError("A zip archive is not text. Give --output PATH, or redirect the output.")
        self.rows = 0

        def count(episode: Episode) -> None:
            self.rows += 1

        self._write(trajectories.write(name, trajectories.each_of(chosen, count)), path, "episode")

    def _exclusions(self, path: Path | None, options: dict[str, Any]) -> None:
        text = exclusion_list.text()
        self.rows = len(list(exclusions.parse(text)))
        self._write([text.encode()], path / exclusions.FILE_NAME if path and path.is_dir() else path)

    def _tasks(self, path: Path | None, options: dict[str, Any]) -> None:
        if path is None:
            raise CommandError(
                "The mended tasks are a folder. Give --output with a new folder, or a .zip file."
            )
        with terminal_progress() as progress:
            written = saving.save(path, progress)
        count = len(written.tasks)
        for line in (f"Wrote {count:,} mended task{'s' * (count != 1)} to {path}.", *written.notes):
            self.stderr.write(line, str)

    def _write(self, blocks: Iterable[bytes], path: Path | None, unit: str = "row") -> None:
        if path:
            save(blocks, path)
            self.stderr.write(f"Wrote {self.rows:,} {unit}{'s' * (self.rows != 1)} to {path}.", str)
        else:
            sys.stdout.buffer.writelines(blocks)
            sys.stdout.buffer.flush()

    def _counted(self, rows: list[Row]) -> list[Row]:
        self.rows += len(rows)
        return rows


def _format(asked: str | None, path: Path | None, known: Sequence[str]) -> str:
    if asked and asked not in known:
        raise CommandError(f"This cannot be written as {asked}. Use one of: {', '.join(known)}.")
    if path is None:
        return asked or "jsonl"
    implied = SUFFIXES.get(path.suffix.lower())
    implied = implied if implied in known else None
    if asked and implied and asked != implied:
        raise CommandError(f"--format is {asked}, but the file's name ends in {path.suffix}. Change one.")
    if name := asked or implied:
        return name
    raise CommandError(f"The name {path.name} gives no format. Add --format with one of: {', '.join(known)}.")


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
