"""Backups of a real server while people work, and what a restored installation does to the engine."""

import json
import secrets
from concurrent.futures import ThreadPoolExecutor

import pytest

from apps.sandboxes import local_images
from tests.backups.archives import table
from tests.support.console import Console
from tests.support.solver import Solver
from tests.support.toys import FIX, IMAGE

pytestmark = pytest.mark.full

REGRADE = """
from apps.grading import models, submissions
from apps.jobs import runner
grade = runner.finish(submissions.request_grade(models.Submission.objects.get())).grade
print(grade.summary if grade.reward is None else grade.reward)
"""
BASE_ID = """
from apps.sandboxes import bases, models
print(bases.find(models.BaseImage.objects.get()).id)
"""
TIDY = """
from datetime import timedelta
from apps.episodes import caretaker, models
from apps.jobs import runner
from apps.sandboxes import cleanup
for job in runner.claimable():
    runner.finish(job)
caretaker.match_sandboxes()
cleanup.remove_orphans()
cleanup.remove_unused_images(timedelta(0), timedelta(0))
print(*models.Episode.objects.order_by("created_at").values_list("state", flat=True))
"""


def shell(console, program):
    return console.run("shell", "--no-imports", "--command", program).stdout.strip()


def add_task(console, image=IMAGE):
    shell(console, f"from tests.support import toys; toys.code_task(image={image!r})")


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def original(request, toy_image, console):
    if request.param == "PostgreSQL":
        console.environment["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
    add_task(console)
    return console.serve()


def test_a_backup_amid_work_is_of_one_instant_and_its_copy_leaves_the_original_alone(original, tmp_path):
    done, working = Solver(original, "done").start("toy-code"), Solver(original, "working").start("toy-code")
    assert done.terminal().ask(f"$({FIX}; echo fixed)") == "fixed"
    done.post("submit/")
    done.wait_for("submitted")
    tab, saved, path = working.terminal(), [], tmp_path / "backup.zip"
    with ThreadPoolExecutor(1) as thread:
        backup = thread.submit(original.run, "backup", path, "--no-images")
        while not backup.done():
            working.post("notes/", notes=str(len(saved))).raise_for_status()
            saved.append(tab.ask("$RANDOM"))
    assert "no backup holds: 1." in backup.result().stdout

    [notes] = [row["notes"] for row in table(path, "episodes.episode") if row["solver_name"] == "working"]
    logged = [
        json.loads(row["data"])["text"] for row in table(path, "episodes.event") if row["kind"] == "notes"
    ]
    assert logged == [str(number) for number in range(int(notes) + 1)]
    assert len(logged) < len(saved)

    copy = Console(tmp_path / "copy")
    assert "are not held: 1." in copy.run("restore", path).stdout
    assert shell(copy, REGRADE) == "1.0"
    assert shell(copy, TIDY) == "submitted expired"
    assert (tab.ask("alive"), working.get("status/").json()["state"]) == ("alive", "active")


def test_an_installation_that_takes_over_goes_on_with_the_open_sandbox(
    toy_image, console, postgres, tmp_path
):
    add_task(console)
    solver = Solver(console.serve(), "solver").start("toy-code")
    assert solver.terminal().ask("$(echo unsaved | tee note)") == "unsaved"
    console.stop()
    console.run("backup", tmp_path / "move.zip")
    console.environment["DATABASE_URL"] = postgres.new_database()
    console.run("restore", "--take-over", tmp_path / "move.zip")
    assert Solver(console.serve(), "solver").start("toy-code").terminal().ask("$(cat note)") == "unsaved"


def test_a_locally_built_base_comes_back_from_the_archive(toy_image, engine, console, tmp_path):
    image, context = f"mimo-console/test-{secrets.token_hex(4)}:1", tmp_path / "image"
    context.mkdir()
    (context / "Dockerfile").write_text(f"FROM {IMAGE}\nRUN echo {image} > /only-here\n")
    local_images.ensure_built(image, context)
    digest = engine.inspect_image(image)["Id"]
    add_task(console, image)
    (tmp_path / "fix.sh").write_text(FIX)
    console.run("grade", "toy-code", "--script", tmp_path / "fix.sh")
    console.commands(["backup", tmp_path / "without.zip", "--no-images"], ["backup", tmp_path / "with.zip"])
    shell(console, TIDY)
    engine.remove_image(digest, force=True)

    without, whole = Console(tmp_path / "without"), Console(tmp_path / "with")
    without.run("restore", tmp_path / "without.zip")
    assert "no longer in the engine" in shell(without, REGRADE)
    whole.run("restore", tmp_path / "with.zip")
    assert shell(whole, REGRADE) == "1.0"
    shell(whole, TIDY)
    engine.remove_image(shell(whole, BASE_ID), force=True)
