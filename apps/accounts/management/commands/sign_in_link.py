from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.accounts import links, resets, team
from apps.accounts.models import Role


class Command(BaseCommand):
    help = "Print a one-time sign-in link, creating the person if need be."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user", nargs="?", help="default: the first lead")
        parser.add_argument("--role", choices=Role.values, help="set the role (a new person: annotator)")
        parser.add_argument("--forget-password", action="store_true", help="end their password and sessions")
        url = settings.MIMO_URL or "http://127.0.0.1:8000"
        parser.add_argument("--url", default=url, help="where the console is served (default: %(default)s)")

    def handle(self, *args: Any, user: str | None, role: str | None, url: str, **options: Any) -> None:
        try:
            person = links.find_or_create(user, role or Role.ANNOTATOR) if user else links.owner()
            if not person.is_active:
                raise ValidationError(
                    f"{person} is deactivated. A lead can reactivate them on the People page."
                )
            if role and person.role != role:
                team.change(None, person, role=role)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        if options["forget_password"]:
            resets.forget_password(person)
        self.stdout.write(url.rstrip("/") + links.issue(person))
