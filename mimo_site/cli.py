"""The `mimo-console` entry point: Django's commands, on a home folder that is ready for them."""

import gc
import os
import sys

import django
from django.core.management import execute_from_command_line, get_commands

from mimo_site.home import migrate

# These either need no database or manage its schema themselves.
UNPREPARED = {"check", "makemigrations", "migrate", "restore", "showmigrations", "sqlmigrate"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mimo_site.settings")
    # What loads here lives for ever. Searching it for garbage slows every start, and stalls a server.
    gc.disable()
    django.setup()
    gc.freeze()
    gc.enable()
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    if command in get_commands() and command not in UNPREPARED:
        migrate()
    execute_from_command_line(["mimo-console", *sys.argv[1:]])
