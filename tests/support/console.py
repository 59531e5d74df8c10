"""A real installation in a folder of its own, driven through its commands and its server."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

import pytest
import requests

from tests.support.needs import ROOT, eventually, free_port

NOT_INHERITED = ("DJANGO_", "OPENAI_", "CHAT_", "MIMO_JUDGE_")  # a console has a judge only if given one

# Tests ask no public registry for anything that they can make here.
NO_PULLS = {"MIMO_BASE_IMAGE": "", "MIMO_HELPER_BASE_IMAGE": ""}
RUN_COMMANDS = """
import io, json
from django.core.management import call_command
for arguments in json.loads({!r}):
    call_command(*arguments, stdout=(output := io.StringIO()))
    print(json.dumps(output.getvalue().strip()))
"""


class Console:
    def __init__(self, home, **environment):
        self.home = home
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = None
        self.command = [sys.executable, str(ROOT / "manage.py")]
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith(NOT_INHERITED)},
            **(NO_PULLS if shutil.which("mmdebstrap") else {}),
            "MIMO_HOME": str(home),
            **environment,
        }

    def migrated(self):
        """Starts from a copy of an empty database, which takes seconds less than making one."""
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.home / "console.sqlite3").write_bytes(empty_database())
        return self

    def run(self, *arguments, check=True):
        result = subprocess.run(
            [*self.command, *map(str, arguments)], env=self.environment, capture_output=True, text=True
        )
        assert not check or result.returncode == 0, result.stdout + result.stderr
        return result

    def commands(self, *commands):
        """What each prints. They share one process, whose start costs more than they do."""
        program = RUN_COMMANDS.format(json.dumps(commands, default=str))
        printed = self.run("shell", "--no-imports", "--command", program).stdout
        return [json.loads(line) for line in printed.splitlines()]

    def doctor(self):
        return [json.loads(line) for line in self.run("doctor", "--json", check=False).stdout.splitlines()]

    def findings(self):
        """The last of doctor's findings on each subject."""
        return {finding["subject"]: finding for finding in self.doctor()}

    def query(self, sql, *values):
        with closing(sqlite3.connect(self.home / "console.sqlite3", timeout=60)) as database:
            return database.execute(sql, values).fetchall()

    def serve(self):
        self.home.mkdir(parents=True, exist_ok=True)
        with (self.home / "server.log").open("a") as log:
            self.process = subprocess.Popen(
                [*self.command, "serve", "--port", str(self.port)],
                env=self.environment,
                stdout=log,
                stderr=log,
            )
        eventually(self._answers, 300)
        return self

    def _answers(self):
        assert self.process.poll() is None, self.log
        try:
            return requests.get(f"{self.url}/healthz", timeout=10).ok
        except requests.ConnectionError:
            return False

    @property
    def log(self):
        return (self.home / "server.log").read_text()

    def stop(self, kill=False):
        if self.process:
            self.process.kill() if kill else self.process.terminate()
            self.process.wait(60)
            self.process = None

    def link(self, name, role="annotator"):
        return self.run("sign_in_link", name, "--role", role, "--url", self.url).stdout.strip()


@cache
def empty_database():
    with tempfile.TemporaryDirectory(prefix="mimo-test-") as folder:
        Console(Path(folder)).run("shell", "--no-imports", "--command", "pass")
        with closing(sqlite3.connect(Path(folder) / "console.sqlite3")) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return (Path(folder) / "console.sqlite3").read_bytes()


@pytest.fixture
def console(tmp_path):
    """An empty installation that is not yet serving."""
    console = Console(tmp_path / "home").migrated()
    yield console
    console.stop()
