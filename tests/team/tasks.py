"""Terminal tasks on the smallest image, and what a team's database says about work on them."""

from contextlib import suppress

import docker.errors

from tests.support import rows
from tests.support.needs import eventually
from tests.support.team import SMALL_IMAGE

SOLVE = "echo 42 > /srv/answer"
CHECK = """\
while [ -e /srv/held ]; do sleep 0.1; done
mkdir -p /logs/verifier
if [ "$(cat /srv/answer)" = 42 ]; then echo 1; else echo 0; fi > /logs/verifier/reward.txt
"""
NO_ROOM = {"MIMO_SPARE_DISK_MB": str(10**9)}  # so that nothing can be archived
TASKS = ("first", "second", "third")


def store(image):
    for name in TASKS:
        row = rows.terminal_row(name, files={"test.sh": CHECK}, cwd="/srv", verifier_timeout_sec=600.0)
        rows.make_task(rows.spec_of(row, image))


def add_to(team, image=SMALL_IMAGE):
    team.python(f"from tests.team.tasks import store; store({image!r})")
    return team


def solved(solver, task, held=False):
    """If `held`, its grader stays busy until `release`."""
    solver.start(task)
    for name in ["answer", "held"] if held else ["answer"]:
        solver.http.post(
            f"{solver.console.url}{solver.episode}upload/", files={"file": (name, "42")}
        ).raise_for_status()
    return solver


def sandbox_of(team, solver):
    (sandbox,) = team.rows(
        "SELECT s.engine, 'mimo-sandbox-' || replace(s.id::text, '-', '') AS container"
        " FROM episodes_episode e JOIN sandboxes_sandbox s ON s.id = e.sandbox_id WHERE e.id = %s",
        solver.episode.split("/")[2],
    )
    return sandbox


def grades(team):
    """Every submission's grades, oldest first. One that has none is listed with no status.

    The piece that `promises_of` votes on is left out, as each vote gives it a further grade.
    """
    return team.rows(
        "SELECT s.task_id AS task, g.status, g.reward, j.engine FROM grading_submission s"
        " LEFT JOIN grading_grade g ON g.submission_id = s.id LEFT JOIN jobs_job j ON j.id = g.job_id"
        " WHERE NOT EXISTS (SELECT 1 FROM reviews_item i WHERE i.submission_id = s.id)"
        " ORDER BY s.task_id, g.id"
    )


def graders_in(engine):
    """The containers in which a held check has begun."""
    with engine.client() as client, suppress(docker.errors.APIError):
        running = client.containers(filters={"name": "mimo-scratch-"})
        return [each["Id"] for each in running if "/tests/test.sh" in str(client.top(each["Id"]))]
    return []


def release(engine):
    with engine.client() as client:
        for container in graders_in(engine):
            with suppress(docker.errors.APIError):
                client.exec_start(client.exec_create(container, ["rm", "-f", "/srv/held"]))


def settle(team):
    """Wait until no job is left, so that none can still add a grade."""
    eventually(lambda: not team.rows("SELECT 1 FROM jobs_job WHERE state IN ('queued', 'running')"), 550)
