from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.jobs.errors import Failure
from apps.sandboxes import enrolment


class Command(BaseCommand):
    help = "Take an engine that will not come back out of the team, so that nothing waits for it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="as the Operations page lists it")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        try:
            enrolment.retire(name)
        except Failure as failure:
            raise CommandError(failure) from failure
        self.stdout.write(f"Retired {name}. Its archived submissions are graded on the other engines.")
