from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.examples.adding import add_examples
from apps.jobs.errors import Failure
from apps.jobs.progress import terminal_progress
from apps.sandboxes.engine import connection, private
from mimo_site.setting_up import prepare

ONLY_SANDBOXES_FAILED = 3  # scripts/start serves all the same


class Command(BaseCommand):
    help = "Find or start a container engine, build the local images and import the samples."

    def add_arguments(self, parser: CommandParser) -> None:
        what = parser.add_mutually_exclusive_group()
        what.add_argument(
            "--demo",
            action="store_true",
            help="also add example submissions and votes, which enter no real figure and need no judge",
        )
        what.add_argument(
            "--stop-engine",
            action="store_true",
            help="only stop the console's private engine, and with it every sandbox that it runs",
        )

    def handle(self, *args: Any, stop_engine: bool, demo: bool, **options: Any) -> None:
        try:
            self.stop_engine() if stop_engine else self.set_up(demo)
        except Failure as error:
            raise CommandError(error) from error

    def set_up(self, demo: bool) -> None:
        with terminal_progress() as progress:
            problems = prepare(progress)
            examples = add_examples(progress) if demo else None
        if examples:
            self.stdout.write("\n".join(examples.lines()))
            problems += examples.failures
        if problems:
            rest = "The samples are imported, and all that needs no sandbox works."
            raise CommandError("\n".join([*problems, rest]), returncode=ONLY_SANDBOXES_FAILED)
        if settings.MIMO_TEAM:
            self.stdout.write("The samples are ready. Each `mimo-console worker` sets its own engine up.")
            return
        address = connection.address()
        self.stdout.write(f"The samples are ready. Sandboxes use {address.source} ({address.url}).")

    def stop_engine(self) -> None:
        stopped = private.stop()
        self.stdout.write("Stopped the private engine." if stopped else "The private engine is not running.")
