"""Backups into a team and out of one, of work on an image that only one engine ever had."""

import io
import secrets

import pytest

from tests.backups.archives import table
from tests.support.console import Console
from tests.support.needs import ROOT
from tests.support.solver import Solver
from tests.support.team import SMALL_IMAGE, at_once
from tests.team import tasks

pytestmark = [pytest.mark.full, pytest.mark.timeout(1500)]

IMAGE = "mimo-console/test-moved:1"
REGRADE_HERE = """
from apps.grading import models, submissions
from apps.jobs import runner
for submission in models.Submission.objects.order_by("task"):
    grade = runner.finish(submissions.request_grade(submission)).grade
    print(submission.task_id, grade.summary if grade.reward is None else grade.reward)
"""


def python(console, code):
    return console.run("shell", "--no-imports", "--command", code).stdout.splitlines()


def test_a_single_machine_moves_into_a_team_and_the_teams_backup_onto_another_machine(team, engine, tmp_path):
    east, west = team.configure(**tasks.NO_ROOM).workers
    west.engine.start()
    west.engine.take_images(engine, [SMALL_IMAGE])
    with west.engine.client() as client:
        recipe = io.BytesIO(f"FROM {SMALL_IMAGE}\nLABEL built={secrets.token_hex(4)}\n".encode())
        list(client.build(fileobj=recipe, tag=IMAGE, rm=True))
    alone = Console(tmp_path / "alone", DOCKER_HOST=west.engine.address.url, PYTHONPATH=str(ROOT)).migrated()
    python(alone, f"from tests.team.tasks import store; store({IMAGE!r})")
    try:
        ada = Solver(alone.serve(), "ada")
        tasks.solved(ada, "first").post("submit/").raise_for_status()
        ada.wait_for("submitted")
        episode = tasks.solved(ada, "second").episode
    finally:
        alone.stop()
    alone.run("backup", tmp_path / "alone.zip")

    team.web[0].run("restore", "--take-over", tmp_path / "alone.zip")
    assert team.rows("SELECT engine FROM sandboxes_baseimage") == [("default",)]
    west.work().stop()
    assert team.rows("SELECT engine FROM sandboxes_baseimage") == [("west",)]
    assert team.rows("SELECT DISTINCT engine FROM sandboxes_sandbox") == [("west",)]

    east.work()
    assert team.python(REGRADE_HERE) == "first 1.0"
    assert sorted(team.rows("SELECT engine FROM sandboxes_baseimage")) == [("east",), ("west",)]

    at_once(lambda start: start(), [west.work, team.web[0].serve])
    ada = Solver(team.web[0], "ada")
    ada.episode = episode
    ada.post("submit/").raise_for_status()
    ada.wait_for("submitted")
    tasks.settle(team)
    assert tasks.grades(team) == [
        ("first", "graded", 1, ""),
        ("first", "graded", 1, "east"),
        ("second", "graded", 1, "west"),
    ]
    assert team.rows("SELECT count(*) FROM sandboxes_snapshot WHERE archived_at IS NULL") == [(1,)]

    # This process has no engine of its own, and so must take the last submission from west's.
    team.web[1].environment["MIMO_SPARE_DISK_MB"] = "0"
    team.web[1].run("backup", tmp_path / "team.zip")
    assert len(table(tmp_path / "team.zip", "grading.grade")) == 3

    copy = Console(tmp_path / "copy")
    copy.run("restore", tmp_path / "team.zip")
    assert python(copy, REGRADE_HERE) == ["first 1.0", "second 1.0"]
