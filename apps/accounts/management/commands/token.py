from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.accounts import api_tokens, links
from apps.accounts.models import Role


class Command(BaseCommand):
    help = "Print a new API token, creating the person, as an annotator, if need be."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user")
        parser.add_argument(
            "--model", default="unnamed model", help="the model's name, for sessions that give none"
        )

    def handle(self, *args: Any, user: str, model: str, **options: Any) -> None:
        try:
            label = api_tokens.tidy_label(model)
            person = links.find_or_create(user, Role.ANNOTATOR)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        if not person.is_active:
            raise CommandError(f"{person} is deactivated. A lead can reactivate them on the People page.")
        self.stdout.write(api_tokens.issue(person, label)[1])
