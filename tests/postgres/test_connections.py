"""The pool, the writer's lock and the schema's lock."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import psycopg
import pytest
from django.db import Error, OperationalError, connection, transaction

from apps.accounts.models import User
from mimo_site.postgres import base, migrating
from tests.postgres.together import together
from tests.support.console import Console
from tests.support.needs import eventually
from tests.support.switching import POOL


def sessions(condition="true"):
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
            f"AND backend_type = 'client backend' AND {condition}"
        )
        return cursor.fetchone()[0]


def rename(user, name):
    return User.objects.filter(pk=user.pk).update(username=name)


@pytest.mark.full
def test_threads_that_wait_for_something_else_hold_no_connection(annotator):
    everybody = Barrier(4 * POOL)

    def work(number):
        with transaction.atomic():
            transaction.on_commit(lambda: everybody.wait(60))
        User.objects.get()
        everybody.wait(60)
        return sessions()

    assert max(together(work, range(everybody.parties))) <= POOL


def test_rows_can_be_streamed_while_other_queries_come_and_go(annotator, teammate):
    assert [rename(user, f"x{user.pk}") for user in User.objects.iterator(1)] == [1, 1]
    half_read = User.objects.iterator(1)
    next(half_read)
    held = connection.connection
    connection.close()
    assert held.execute("SELECT count(*) FROM pg_cursors WHERE name <> ''").fetchone() == (0,)


def test_no_query_fails_for_a_restart_that_came_between_queries(annotator, postgres):
    together(lambda _: connection.cursor().execute("SELECT pg_sleep(0.1)"), range(POOL))
    postgres.stop()
    with ThreadPoolExecutor(1) as thread:
        meanwhile = thread.submit(rename, annotator, "patient")
        postgres.start()
        assert meanwhile.result() == 1
    assert together(lambda _: User.objects.get().username, range(POOL)) == ["patient"] * POOL


def test_a_lone_write_waits_for_a_transaction_that_has_only_read_and_a_read_does_not(annotator):
    with ThreadPoolExecutor(2) as threads:
        with transaction.atomic():
            User.objects.get()
            write = threads.submit(rename, annotator, "later")
            eventually(lambda: threads.submit(sessions, "wait_event = 'advisory'").result())
            assert threads.submit(User.objects.get).result().username == "annotator"
        assert write.result() == 1


def test_a_frozen_writer_is_cut_off_and_told_so(annotator, monkeypatch):
    monkeypatch.setattr(base, "SILENT_SECONDS", 0.3)
    holds, thawed = Event(), Event()

    @transaction.atomic
    def frozen():
        holds.set()
        thawed.wait(60)
        rename(annotator, "stale")

    with ThreadPoolExecutor(1) as thread:
        first = thread.submit(frozen)
        holds.wait(60)
        rename(annotator, "fresh")
        thawed.set()
        assert isinstance(first.exception(), Error)
        assert thread.submit(User.objects.get).result().username == "fresh"


def test_a_migration_may_be_silent_for_longer_than_other_writers(db, monkeypatch):
    monkeypatch.setattr(base, "SILENT_SECONDS", 20)  # --postgres lifts the limit

    def patience():
        with connection.cursor() as cursor:
            return cursor.execute("SHOW idle_in_transaction_session_timeout").fetchone()[0]

    with connection.schema_editor():
        assert patience() == "10min"
    assert transaction.atomic(patience)() == "20s"


def test_a_writer_gives_up_waiting_and_can_write_later(annotator, database_url, monkeypatch):
    monkeypatch.setattr(base, "WAIT_SECONDS", 0.05)
    with psycopg.connect(database_url) as other:
        other.execute("SELECT pg_advisory_xact_lock(%s)", [base.WRITER_LOCK])
        for write in (rename, transaction.atomic(rename)):
            with pytest.raises(OperationalError, match="lock timeout"):
                write(annotator, "early")
    monkeypatch.undo()
    assert transaction.atomic(rename)(annotator, "late") == 1


def test_a_database_that_cannot_hold_chinese_is_refused(db, postgres):
    with psycopg.connect(postgres.url("postgres"), autocommit=True) as server:
        server.execute("CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'")
    connection.settings_dict["NAME"] = "latin"
    with pytest.raises(SystemExit, match=r"LATIN1.*UTF8"), migrating.schema_lock():
        pass


@pytest.mark.full
def test_processes_with_homes_of_their_own_can_start_at_once_and_write_together(postgres, tmp_path):
    url = postgres.new_database()
    script = f"""
import time
from apps.accounts import links
from apps.episodes import events, lifecycle
from apps.tasks.models import Task
from tests.support.answers import music_task
from django.db import transaction

with transaction.atomic():
    task = Task.objects.first() or music_task()
episode = lifecycle.start(task, links.find_or_create("ada", "annotator"), "baseline")
events.log(episode, "arrived")
while episode.events.filter(kind="arrived").count() < 3 and time.time() < {time.time() + 400}:
    time.sleep(0.05)
for _ in range(50):
    events.log(episode, "note")
"""
    consoles = [Console(tmp_path / name, DATABASE_URL=url) for name in "abc"]
    together(lambda console: console.run("shell", "-v0", "-c", script), consoles)
    with psycopg.connect(url) as database:
        numbers = database.execute("SELECT sequence FROM episodes_event ORDER BY id").fetchall()
    assert numbers == [(number,) for number in range(1, 1 + 1 + 3 * 51)]
