"""Real PostgreSQL and Redis servers on loopback, each in a folder of its own."""

import os
import secrets
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest
import redis

from tests.support.needs import eventually, free_port, missing


def postgres_program(name):
    """Debian keeps the server's programs off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return str(debian[-1]) if debian else shutil.which(name) or missing("PostgreSQL is not installed")


class Postgres:
    def __init__(self, *, fsync=False):
        """Without fsync it survives a kill, though not a loss of power."""
        self._options = ["-c", f"fsync={fsync}"]
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="mimo-postgres-"))
        # PostgreSQL refuses to run as root.
        self._as = {"user": "postgres", "cwd": self.folder} if os.geteuid() == 0 else {}
        if self._as:
            shutil.chown(self.folder, "postgres")
        options = ["--username=mimo", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"]
        options += ["--locale-provider=icu", "--icu-locale=en-US"]  # most servers do not sort by code point
        subprocess.run(
            [postgres_program("initdb"), *options, self.folder / "data"],
            check=True,
            capture_output=True,
            **self._as,
        )

    def start(self):
        options = ["-p", str(self.port), "-h", "127.0.0.1", "-k", self.folder, "-N", "300", *self._options]
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                [postgres_program("postgres"), "-D", self.folder / "data", *options], stderr=log, **self._as
            )
        eventually(self._answers)
        return self

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        try:
            psycopg.connect(self.url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True

    def url(self, database):
        return f"postgres://mimo@127.0.0.1:{self.port}/{database}"

    def new_database(self, template="template1"):
        """Returns its URL."""
        name = f"mimo_{secrets.token_hex(4)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)

    def stop(self):
        self.process.send_signal(2)  # a fast shutdown, which does not wait for clients
        self.process.wait(60)

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)


class Redis:
    """It stores nothing, so a restart forgets every queue."""

    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        program = shutil.which("redis-server") or missing("Redis is not installed")
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen([program, *options], stdout=subprocess.DEVNULL)
        eventually(self._answers)
        return self

    def _answers(self):
        assert self.process.poll() is None
        try:
            with redis.Redis.from_url(self.url) as client:
                return client.ping()
        except redis.ConnectionError:
            return False

    def stop(self):
        self.process.kill()
        self.process.wait(60)


@pytest.fixture(scope="session")
def postgres():
    server = Postgres().start()
    yield server
    server.remove()


@pytest.fixture
def redis_server():
    server = Redis().start()
    yield server
    server.stop()
