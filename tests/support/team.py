"""A real team: PostgreSQL, Redis, two servers, two workers and two private engines.

Each process has its own MIMO_HOME. They share only the database, Redis, the key and the folder of files.
"""

import secrets
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import psycopg
import pytest
from django.conf import settings
from django.test import override_settings
from psycopg.rows import namedtuple_row

from apps.sandboxes import local_images
from apps.sandboxes.engine import private
from tests.support.console import Console
from tests.support.needs import ROOT, eventually, missing
from tests.support.private_engine import PrivateEngine

NAMES = ("east", "west")
SMALL_IMAGE = local_images.HELPER_BASE  # the smallest that there is. It has Python, and no git


def at_once(function, things):
    with ThreadPoolExecutor(len(things)) as pool:
        return list(pool.map(function, things))


class Worker(Console):
    def __init__(self, home, name, engine, **environment):
        super().__init__(home, MIMO_ENGINE_NAME=name, MIMO_ENGINE_DIR=str(engine.folder), **environment)
        self.environment.pop("DOCKER_HOST", None)
        self.name, self.engine = name, engine

    def work(self, images=False):
        """Returns once it takes its engine's jobs. With `images` it first builds those that it lacks."""
        self.home.mkdir(parents=True, exist_ok=True)
        with (self.home / "server.log").open("a") as log:
            starts = self.log.count("is ready")
            command = [*self.command, "worker", *([] if images else ["--no-images"])]
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)
        eventually(lambda: self.log.count("is ready") > starts or self.process.poll() is not None, 400)
        assert self.process.poll() is None, self.log
        return self


class Team:
    """Until `start`, `configure` may change every process's settings."""

    def __init__(self, folder, database_url, redis, engines, source):
        self.database_url, self.redis, self.files, self._source = (
            database_url,
            redis,
            folder / "files",
            source,
        )
        shared = {
            "DATABASE_URL": database_url,
            "REDIS_URL": redis.url,
            "MIMO_SECRET_KEY": secrets.token_hex(32),
            "MIMO_FILES_DIR": str(self.files),
            "PYTHONPATH": str(ROOT),
        }
        # An engine of their own would hide a call that should have gone to a worker's.
        nowhere = f"unix://{folder}/none.sock"
        self.web = [Console(folder / f"web-{n}", DOCKER_HOST=nowhere, **shared) for n in (1, 2)]
        self.workers = [Worker(folder / n, n, each, **shared) for n, each in zip(NAMES, engines, strict=True)]

    def configure(self, **environment):
        for process in (*self.web, *self.workers):
            process.environment |= environment
        return self

    def start(self, images=(SMALL_IMAGE,)):
        """`images` are copied from the tests' own engine into both of the team's."""

        def bring_up(process):
            if process in self.web:
                return process.serve()
            return process.work().engine.take_images(self._source, images)

        at_once(bring_up, [*self.workers, *self.web])
        return self

    def worker(self, name):
        return self.workers[NAMES.index(name)]

    def python(self, code):
        """Run code in a process that is configured like a server, and return what it prints."""
        return self.web[0].run("shell", "--no-imports", "--command", code).stdout.strip()

    def rows(self, sql, *parameters):
        with psycopg.connect(self.database_url, row_factory=namedtuple_row) as database:
            return database.execute(sql, parameters or None).fetchall()

    def stop(self):
        processes = [*self.web, *self.workers]
        at_once(lambda process: process.stop(kill=True), processes)
        for process in processes:
            if (process.home / "server.log").exists():
                print(f"--- {process.home.name}\n{process.log}")  # which pytest shows if the test failed
        at_once(lambda worker: worker.engine.empty(), self.workers)


@contextmanager
def private_engines(folder):
    if obstacle := private.obstacle():
        missing(f"A private engine cannot be started. {obstacle}")
    with ExitStack() as stack:
        engines = [PrivateEngine(folder / name) for name in NAMES]
        for engine in engines:
            stack.callback(engine.remove)
        yield engines


@pytest.fixture(scope="module")
def team_engines(engine, tmp_path_factory):
    """They keep their images from one test of a file to the next."""
    debian = "" if shutil.which("mmdebstrap") else settings.MIMO_HELPER_BASE_IMAGE
    with override_settings(MIMO_HELPER_BASE_IMAGE=debian):
        local_images.ensure_base(tag=SMALL_IMAGE)
    with private_engines(tmp_path_factory.mktemp("engines")) as engines:
        yield engines


@pytest.fixture(scope="session")
def migrated_database(postgres, tmp_path_factory):
    """The name of an empty database to copy, which takes seconds less than making one."""
    url = postgres.new_database()
    Console(tmp_path_factory.mktemp("template"), DATABASE_URL=url).run("migrate", "--verbosity=0")
    return url.rpartition("/")[2]


@pytest.fixture
def team(tmp_path, postgres, migrated_database, redis_server, team_engines, engine):
    """A team with an empty store. Nothing runs until `team.start()`."""
    team = Team(tmp_path, postgres.new_database(migrated_database), redis_server, team_engines, engine)
    yield team
    team.stop()
