from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.jobs.errors import Failure
from apps.jobs.progress import terminal_progress
from apps.jobs.termination import exit_on_sigterm
from mimo_site.backups import restoring


class Command(BaseCommand):
    help = "Fill an empty installation from an archive that `backup` wrote, on either database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the archive")
        choice = parser.add_mutually_exclusive_group()
        choice.add_argument("--check", action="store_true", help="only verify the archive")
        choice.add_argument(
            "--take-over",
            action="store_true",
            help="carry on with the original's sandboxes; the original must never run again",
        )

    @exit_on_sigterm()
    def handle(self, *args: Any, file: Path, check: bool, take_over: bool, **options: Any) -> None:
        try:
            with terminal_progress() as progress:
                if check:
                    manifest = restoring.check(file, progress)
                    lines = [f"{file} is intact. It holds {manifest}."]
                else:
                    restored = restoring.restore(file, progress, take_over=take_over)
                    manifest, lines = restored.manifest, _report(restored)
        except Failure as failure:
            raise CommandError(failure) from failure
        self.stdout.write("\n".join([*lines, *manifest.gaps]))


def _report(restored: restoring.Restored) -> list[str]:
    lines = [f"Restored {restored.manifest}. Everybody signs in again."]
    if restored.ended_episodes:
        lines.append(f"Episodes that expired, as their sandboxes are not held: {restored.ended_episodes:,}.")
    if restored.files_in_place:
        lines.append(
            f"Files that were already in place: {restored.files_in_place:,}. "
            "If the original uses the same folder, run only one of the two."
        )
    lines += [
        f"Values of {field} in which a NUL became U+FFFD: {count:,}."
        for field, count in restored.altered.items()
    ]
    return lines
