from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.jobs.errors import Failure
from apps.jobs.progress import terminal_progress
from apps.jobs.termination import exit_on_sigterm
from mimo_site.backups.backing_up import back_up

WRITTEN_WITH_GAPS = 3


class Command(BaseCommand):
    help = "Write the whole installation to one archive. The server can go on running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the zip file to write; an earlier backup is replaced")
        parser.add_argument(
            "--no-images", action="store_true", help="do not fetch locally built base images from the engine"
        )

    @exit_on_sigterm()
    def handle(self, *args: Any, file: Path, no_images: bool, **options: Any) -> None:
        try:
            with terminal_progress() as progress:
                backup = back_up(file, progress, with_images=not no_images)
        except Failure as failure:
            raise CommandError(failure) from failure
        self.stdout.write(f"Wrote {backup.manifest} to {file}.")
        if backup.open_sandboxes:
            self.stdout.write(f"Open sandboxes, whose files no backup holds: {backup.open_sandboxes:,}.")
        if gaps := backup.manifest.gaps:
            lines = ["The archive can be restored, but it is not complete.", *gaps]
            raise CommandError("\n".join(lines), returncode=WRITTEN_WITH_GAPS)
