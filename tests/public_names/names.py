"""The names that people's bookmarks, scripts and deployments rely on.

`python -m tests.public_names.names` adds any new ones to `promised.txt`. It takes none away.
"""

import os
import re
from pathlib import Path

import django
from django.core.management import BaseCommand, get_commands, load_command_class
from django.urls import URLResolver, get_resolver

PROMISED = Path(__file__).with_name("promised.txt")


def promised():
    return set(PROMISED.read_text(encoding="utf-8").splitlines())


def current():
    return {*_routes(), *_commands(), *_settings(), *_columns()}


def _routes():
    from mimo_site.asgi import sockets

    # An argument's name is no part of an address.
    for kind, patterns in (("route", get_resolver().url_patterns), ("socket", sockets)):
        yield from (f"{kind} /{re.sub(r':[a-z_]+>', '>', each)}" for each in _addresses(patterns))


def _addresses(patterns, start=""):
    for entry in patterns:
        if isinstance(entry, URLResolver):
            yield from _addresses(entry.url_patterns, f"{start}{entry.pattern}")
        else:
            yield f"{start}{entry.pattern}"


def _commands():
    djangos = {action.dest for action in BaseCommand().create_parser("", "")._actions}
    for name, app in get_commands().items():
        if app.startswith(("apps.", "mimo_site")):
            yield f"command {name}"
            actions = load_command_class(app, name).create_parser("", name)._actions
            places = [action for action in actions if not action.option_strings]
            for action in (action for action in actions if action.dest not in djangos):
                for flag in action.option_strings or [f"argument {places.index(action) + 1}"]:
                    yield f"command {name} {flag}"
                    yield from (f"command {name} {flag} {choice}" for choice in action.choices or ())


def _settings():
    from apps.grading.graders.endpoints import PAIRS
    from mimo_site import settings

    read = re.findall(r'\benv\.\w+\(\s*"(\w+)"', Path(settings.__file__).read_text(encoding="utf-8"))
    return (f"setting {name}" for name in (*read, *PAIRS, *PAIRS.values()))


def _columns():
    from apps.api.exporting.tables import TABLES

    return (f"column {kind} {name}" for kind, table in TABLES.items() for name in table.columns)


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    django.setup()
    PROMISED.write_text("".join(f"{name}\n" for name in sorted(promised() | current())), encoding="utf-8")
