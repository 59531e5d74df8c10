"""Drafts over work that was done in a sandbox."""

from base64 import b64encode

import pytest

from apps.episodes import headless
from apps.episodes.models import State
from apps.grading import versions
from apps.tasks import amendments
from tests.lab.runs import finished
from tests.support.toys import FIX, code_task, sh, terminal_task

PAYS_IF = "test -e /tmp/%s && reward=1; echo ${reward:-0} > /logs/verifier/reward.txt"


def results(run):
    rows = run.regrades.order_by("submission__created_at")
    return [(row.change, row.before.reward, row.after.reward) for row in rows]


@pytest.mark.full
def test_an_amended_patch_and_the_upstream_preset_are_run_over_code(play, client, lead):
    client.force_login(lead)
    task = code_task()
    episode = play(task)
    commit = "git -c user.name=a -c user.email=a@b commit -qam mine"
    sh(episode, f"{FIX}; echo > tests/test_calc.py; {commit}; echo false > mimo_test_command.sh")
    assert headless.hand_in(episode).status == "rejected"
    sh(episode, "git checkout HEAD~ tests; rm mimo_test_command.sh")
    assert headless.hand_in(episode).reward == 1

    upstream = finished(client, version=versions.upstream(task.family).pk)
    assert results(upstream) == [("gained", None, 1), ("same", 1, 1)]
    assert upstream.regrades.get(change="gained").after.counts["passed"] == 2
    patch = task.revision.spec.test_patch.replace("== THREE", "== ONE")
    harder = amendments.draft(task.revision, {"spec": {"test_patch": patch}}, None, "")
    assert results(finished(client, amendment=harder.pk)) == [("rejected", None, None), ("down", 1, 0)]
    assert episode.grade.reward == 1

    amendments.promote(task.revision, harder, lead)
    assert results(finished(client, task=task.pk)) == [("down", 1, 0)]
    episode.refresh_from_db()
    assert (episode.state, episode.grade.reward) == (State.SUBMITTED, 0)


@pytest.mark.full
def test_amended_files_are_run_over_terminal_work_and_reach_an_open_episode(play, attempt, client, lead):
    client.force_login(lead)
    task = terminal_task(PAYS_IF % "one")
    assert attempt(task, "touch /tmp/two").reward == 0
    episode = play(task)
    files = {"test.sh": b64encode((PAYS_IF % "two").encode()).decode()}
    mended = amendments.draft(task.revision, {"files": files}, None, "")
    assert results(finished(client, amendment=mended.pk)) == [("up", 0, 1)]
    amendments.promote(task.revision, mended, lead)
    sh(episode, "touch /tmp/two")
    assert headless.hand_in(episode).reward == 1
