"""After each fault, all that was acknowledged is there, and each submission has one grade."""

import io
import sys

import pytest
import redis

from tests.support.console import Console
from tests.support.needs import eventually
from tests.support.solver import Solver
from tests.support.team import SMALL_IMAGE, at_once
from tests.team import tasks
from tests.team.promises import promises_of

pytestmark = [pytest.mark.full, pytest.mark.timeout(1500)]

PATIENCE = 300
WITHOUT_SWEEP = """
import os, django
os.environ["DJANGO_SETTINGS_MODULE"] = "mimo_site.settings"
django.setup()
from apps.jobs.pool import Pool
from mimo_site.cli import main
assert Pool.sweep
Pool.sweep = lambda self: None
main()
"""
OWN_IMAGE = "mimo-console/test-built-here:1"
REGRADE = """
from apps.grading import models, submissions
for submission in models.Submission.objects.filter(task__in={!r}):
    submissions.request_grade(submission)
"""


def says(solver, words):
    eventually(lambda: words in str(solver.get("status/").json()["job"]), PATIENCE)


def other_than(team, worker):
    (other,) = (each for each in team.workers if each is not worker)
    return other


def archived(team):
    return len(team.rows("SELECT 1 FROM sandboxes_snapshot WHERE archived_at IS NOT NULL"))


def held_in_grading(team, promises):
    ada = tasks.solved(Solver(team.web[0], "ada"), "first", held=True)
    promises.save_notes(ada).raise_for_status()
    worker = team.worker(tasks.sandbox_of(team, ada).engine)
    ada.post("submit/").raise_for_status()
    eventually(lambda: tasks.graders_in(worker.engine), PATIENCE)
    return ada, worker


def release_until_submitted(solver, worker):
    def submitted():
        tasks.release(worker.engine)
        return solver.get("status/").json()["state"] == "submitted"

    eventually(submitted, PATIENCE)


def test_a_grade_whose_worker_is_killed_is_made_on_the_other_engine_from_the_archive(team):
    promises = promises_of(tasks.add_to(team).start())
    ada, worker = held_in_grading(team, promises)
    eventually(lambda: archived(team), PATIENCE)

    worker.stop(kill=True)
    promises.go_on()
    release_until_submitted(ada, other := other_than(team, worker))
    worker.work()
    tasks.settle(team)

    assert tasks.grades(team) == [("first", "graded", 1, other.name)]
    promises.check_saves_and_votes()
    eventually(lambda: not worker.engine.containers(), PATIENCE)  # the killed grade's is cleaned up


def test_a_grade_that_has_no_archive_waits_for_its_killed_worker_and_says_so(team):
    promises = promises_of(tasks.add_to(team.configure(**tasks.NO_ROOM)).start())
    ada, worker = held_in_grading(team, promises)

    worker.stop(kill=True)
    promises.go_on()
    says(ada, f"The worker of the engine {worker.name} is not running")
    assert tasks.grades(team) == [("first", None, None, None)]
    release_until_submitted(ada, worker.work())
    tasks.settle(team)

    assert tasks.grades(team) == [("first", "graded", 1, worker.name)]
    promises.excuse_failures()  # the archive's, which has no room
    promises.check_saves_and_votes()


def test_jobs_that_redis_forgets_or_never_hears_of_are_run_once(team):
    promises = promises_of(tasks.add_to(team).start())
    ada, bo = (Solver(web, name) for web, name in zip(team.web, ("ada", "bo"), strict=True))
    at_once(lambda pair: tasks.solved(*pair), [(ada, "first"), (bo, "second")])
    homes = [tasks.sandbox_of(team, solver).engine for solver in (ada, bo)]
    broker = redis.Redis.from_url(team.redis.url)

    at_once(lambda worker: worker.stop(), team.workers)
    ada.post("submit/").raise_for_status()
    eventually(lambda: broker.llen(f"mimo.engine.{homes[0]}"))
    team.redis.stop()
    team.redis.start()
    assert broker.llen(f"mimo.engine.{homes[0]}") == 0
    at_once(lambda worker: worker.work(), team.workers)
    ada.wait_for("submitted")
    promises.check_saves_and_votes()

    team.redis.stop()
    promises.go_on()
    promises.save_notes(bo).raise_for_status()
    bo.post("submit/").raise_for_status()
    bo.wait_for("submitted")
    tasks.settle(team)
    team.redis.start()

    assert tasks.grades(team) == [("first", "graded", 1, homes[0]), ("second", "graded", 1, homes[1])]
    promises.check_saves_and_votes()
    # Celery is back by itself: each worker waits on its queues again, and a web process fills them.
    eventually(lambda: sum(client["cmd"] == "brpop" for client in broker.client_list()) == 2, PATIENCE)
    ada.start("third")
    assert broker.info("commandstats")["cmdstat_lpush"]["calls"]


def test_celery_alone_carries_new_jobs_after_each_restart_of_redis(team, engine):
    """This worker never reads the rows, so a job that Celery does not bring is never run."""
    east = team.workers[0]
    east.command = [sys.executable, "-c", WITHOUT_SWEEP]
    at_once(lambda start: start(), [east.work, team.web[0].serve, lambda: tasks.add_to(team)])
    east.engine.take_images(engine, [SMALL_IMAGE])
    ada = Solver(team.web[0], "ada").start("first")

    team.redis.stop()
    team.redis.start()
    ada.start("second")

    refusals = east.log.count("Cannot connect")
    team.redis.stop()
    eventually(lambda: east.log.count("Cannot connect") > refusals + 1, PATIENCE)
    team.redis.start()
    ada.start("third")


def test_an_engine_that_is_gone_for_good_takes_only_its_own_unarchived_work_with_it(team):
    tasks.add_to(team, OWN_IMAGE).start()
    east, west = team.workers
    for worker in team.workers:  # the same name for two different images, as when each builds its own
        with worker.engine.client() as client:
            recipe = io.BytesIO(f"FROM {SMALL_IMAGE}\nLABEL built={worker.name}\n".encode())
            list(client.build(fileobj=recipe, tag=OWN_IMAGE, rm=True))
    ada, bo, cy = at_once(lambda name: Solver(team.web[0], name), ["ada", "bo", "cy"])
    west.stop()
    tasks.solved(ada, "first").post("submit/").raise_for_status()
    ada.wait_for("submitted")
    eventually(lambda: archived(team), PATIENCE)
    east.stop()
    east.environment |= tasks.NO_ROOM
    east.work()
    tasks.solved(ada, "second").post("submit/").raise_for_status()
    ada.wait_for("submitted")
    tasks.solved(bo, "first")
    tasks.settle(team)
    west.work()
    tasks.solved(cy, "third")
    assert [tasks.sandbox_of(team, solver).engine for solver in (bo, cy)] == ["east", "west"]

    east.stop(kill=True)
    east.engine.stop()
    bo.wait_for("stopped")
    team.python(REGRADE.format(["first", "second"]))
    eventually(lambda: ("first", "graded", 1, "west") in tasks.grades(team), PATIENCE)
    waiting = "SELECT 1 FROM jobs_job WHERE kind = 'grade' AND state = 'queued' AND label LIKE %s"
    eventually(lambda: team.rows(waiting, "%The worker of the engine east is not running%"), PATIENCE)

    assert "is running" in team.web[1].run("retire_engine", "west", check=False).stderr
    team.web[1].run("retire_engine", "east")
    assert "is not part of the team" in bo.post("resume/").text
    bo.post("give-up/").raise_for_status()
    cy.post("submit/").raise_for_status()
    cy.wait_for("submitted")
    tasks.settle(team)

    assert tasks.grades(team) == [
        ("first", "graded", 1, "east"),
        ("first", "graded", 1, "west"),
        ("second", "graded", 1, "east"),
        ("second", "fault", None, "west"),
        ("third", "graded", 1, "west"),
    ]
    assert team.rows("SELECT summary FROM grading_grade WHERE status = 'fault'") == [
        ("The engine lost this snapshot before it was archived.",)
    ]
    stops = team.rows(
        "SELECT episode_id::text FROM episodes_event WHERE kind IN ('stopped', 'clock_adjusted')"
    )
    assert stops == [(bo.episode.split("/")[2],)]


def test_a_single_machines_episode_goes_on_and_its_submission_is_regraded_in_a_team(team, tmp_path, engine):
    east, west = team.workers
    west.work().engine.take_images(engine, [SMALL_IMAGE])
    west.stop()
    alone = Console(tmp_path / "alone", **west.environment | {"MIMO_HOME": str(tmp_path / "alone")})
    for name in ("REDIS_URL", "DOCKER_HOST"):
        alone.environment.pop(name, None)
    tasks.add_to(team)
    try:
        ada = tasks.solved(Solver(alone.serve(), "ada"), "first")
        ada.post("submit/").raise_for_status()
        ada.wait_for("submitted")
        tasks.solved(ada, "second")
        tasks.settle(team)
    finally:
        alone.stop()
    assert tasks.sandbox_of(team, ada).engine == "default"

    ada.console = team.web[0].serve()
    east.work().engine.take_images(engine, [SMALL_IMAGE])
    ada.wait_for("stopped")
    assert "The engine default, which has this work, is not part of the team" in ada.post("resume/").text
    team.python(REGRADE.format(["first"]))
    tasks.settle(team)
    west.work()
    ada.post("resume/").raise_for_status()
    ada.wait_for("active")
    ada.post("submit/").raise_for_status()
    ada.wait_for("submitted")
    tasks.settle(team)

    assert tasks.grades(team) == [
        ("first", "graded", 1, ""),
        ("first", "graded", 1, "east"),
        ("second", "graded", 1, "west"),
    ]


def test_of_two_workers_with_one_name_the_earlier_gives_way(team):
    east, west = team.workers
    east.work()
    west.environment["MIMO_ENGINE_NAME"] = "east"
    west.work()
    assert east.process.wait(PATIENCE) == 1
    assert "Another worker has taken the name east" in east.log
    (row,) = team.rows("SELECT address, seen_at > now() - interval '20 s' AS live FROM sandboxes_engine")
    assert row == (west.engine.address.url, True)
