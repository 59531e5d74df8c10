"""The `mimo-console` entry point: Django's commands, on a home folder that is ready for them."""

import gc
import os
import sys

import django
from django.core.management import execute_from_command_line, get_commands
from django.db import DatabaseError

from apps.jobs.outages import is_disk_full
from mimo_site.environment import BadSetting
from mimo_site.home import migrate
from mimo_site.reaching import Unusable, reach_database
from mimo_site.redacting import without_secrets

# These either need no database or manage its schema themselves.
UNPREPARED = {"check", "makemigrations", "migrate", "restore", "showmigrations", "sqlmigrate"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mimo_site.settings")
    # What loads here lives for ever. Searching it for garbage slows every start, and stalls a server.
    gc.disable()
    try:
        django.setup()
    except BadSetting as error:
        sys.exit(f"Error: {error}")
    gc.freeze()
    gc.enable()
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    try:
        if command in get_commands():
            _prepare(command)
        execute_from_command_line(["mimo-console", *sys.argv[1:]])
    except (OSError, DatabaseError) as error:
        if not is_disk_full(error):
            raise
        sys.exit(f"Error: The disk is full ({error}). Free some space, then run this again.")


def _prepare(command: str) -> None:
    if command == "check":
        return
    try:
        reach_database()
        if command not in UNPREPARED:
            migrate()
    except Unusable as error:
        if command != "doctor":  # which reports it among its findings
            sys.exit(f"Error: {error}")
    except DatabaseError as error:
        if is_disk_full(error):
            raise
        sys.exit(
            f"Error: The database cannot be prepared: {without_secrets(error)} "
            "It must be whole, and the console's user must be allowed to make tables in it."
        )
