"""Terminal tasks on the smallest image, and what a team's database says about work on them."""

from tests.support import rows
from tests.support.needs import eventually
from tests.support.team import SMALL_IMAGE

SOLVE = "echo 42 > /srv/answer"
# A solver who leaves a number of seconds in /srv/delay keeps the grader busy for that long.
CHECK = """\
sleep "$(cat /srv/delay || echo 0)"
mkdir -p /logs/verifier
if [ "$(cat /srv/answer)" = 42 ]; then echo 1; else echo 0; fi > /logs/verifier/reward.txt
"""
TASKS = ("first", "second", "third")


def store():
    for name in TASKS:
        row = rows.terminal_row(name, files={"test.sh": CHECK}, cwd="/srv")
        rows.make_task(rows.spec_of(row, SMALL_IMAGE))


def add_to(team):
    team.python("from tests.team.tasks import store; store()")
    return team


def sandbox_of(team, solver):
    (sandbox,) = team.rows(
        "SELECT s.engine, 'mimo-sandbox-' || replace(s.id::text, '-', '') AS container"
        " FROM episodes_episode e JOIN sandboxes_sandbox s ON s.id = e.sandbox_id WHERE e.id = %s",
        solver.episode.split("/")[2],
    )
    return sandbox


def grades(team):
    """Every submission's grades, oldest first. One that has none is listed with no status."""
    return team.rows(
        "SELECT s.task_id AS task, g.status, g.reward, j.engine FROM grading_submission s"
        " LEFT JOIN grading_grade g ON g.submission_id = s.id LEFT JOIN jobs_job j ON j.id = g.job_id"
        " ORDER BY s.task_id, g.id"
    )


def settle(team):
    """Wait until no job is left, so that none can still add a grade."""
    eventually(lambda: not team.rows("SELECT 1 FROM jobs_job WHERE state IN ('queued', 'running')"), 300)
