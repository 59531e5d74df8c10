"""Exports of models' episodes, and of those that went wrong."""

import pytest

from apps.accounts import api_tokens
from apps.api.ors import calls, performing, sessions
from apps.api.ors.models import Call
from apps.episodes import headless
from apps.episodes.models import Episode
from apps.episodes.views.timeline import describe
from apps.jobs import runner
from apps.jobs.errors import Failure
from apps.jobs.models import Job
from apps.sandboxes import live
from tests.support import toys
from tests.support.answers import TUNE, music_task
from tests.trajectories.documents import calls_in, exported, imported


@pytest.fixture
def session(annotator):
    return sessions.open_for(api_tokens.issue(annotator, "a-model")[0], "a-model")


def call(session, name, begun=False, /, **arguments):
    admitted = calls.admit(session, name, arguments)
    Call.objects.filter(pk=admitted.pk).update(begun=begun)
    runner.finish(Call.objects.get(pk=admitted.pk).job)
    headless.wait(Episode.objects.get(pk=session.episode_id))
    calls.advance(session.pk)


def told(trajectory):
    return [step for step in trajectory["steps"] if step["source"] == "system"]


@pytest.mark.full
def test_a_models_failed_calls_and_refused_submit_are_exported_as_made(play, session, tmp_path):
    task = toys.code_task()
    sessions.begin(session, task)
    headless.wait(session.episode)
    made = [
        ("bash", {"command": "sleep 600", "timeout": 1}),
        ("create", {"path": "tests", "file_text": "That is a folder."}),
        ("create", {"path": "tests/test_calc.py", "file_text": "broken\n"}),
        ("submit", {}),
        ("bash", {"command": f"git checkout -q tests; {toys.FIX}"}),
    ]
    for name, arguments in made:
        call(session, name, **arguments)
    call(session, "view", path="a\0b")
    runner.finish(Job.objects.get(kind="describe_snapshot"))
    sessions.close(session)
    assert exported(session.episode)["extra"]["patch"] is None  # and not that of the refused submit

    headless.end(session.episode, archive=False)
    trajectory = exported(session.episode)
    found = [(each["function_name"], each["arguments"]) for each in calls_in(trajectory)]
    assert found == [*made, ("view", {"path": "a\ufffdb"})]
    facts = [step["observation"]["results"][0].get("extra") for step in trajectory["steps"][1:5]]
    assert facts == [{"exit_code": None}, {"error": True}, None, {"status": "rejected", "reward": None}]
    extra = trajectory["extra"]
    assert (extra["state"], extra["status"], extra["reward"]) == ("given_up", None, None)
    assert "+    return a + b" in extra["patch"] and "broken" not in extra["patch"]
    stopped = session.episode.events.filter(kind="tool").first()
    assert describe(stopped).words == "Ran sleep 600 (stopped at its time limit)"
    assert toys.MARKER not in str(trajectory)
    assert exported(imported(trajectory, tmp_path, "--no-grade"))["steps"] == trajectory["steps"]


def test_calls_that_were_turned_back_are_kept_with_what_was_asked(session):
    sessions.begin(session, music_task())
    call(session, "bash", command="ls")
    call(session, "submit", abc="x" * 1_000_001)
    call(session, "bash", True, command="make")
    call(session, "submit", abc=TUNE)
    trajectory = exported(session.episode)
    unknown, too_long, interrupted = told(trajectory)
    assert unknown["extra"]["request"] == '{"name": "bash", "input": {"command": "ls"}}'
    assert "at most 1,000,000" in too_long["message"]
    assert len(too_long["extra"]["request"]) == performing.QUOTED
    assert trajectory["extra"]["steps_with_caveats"] == [interrupted["step_id"]]
    assert [each["arguments"] for each in calls_in(trajectory)] == [{"abc": TUNE}]


@pytest.mark.parametrize(
    ("state", "words"), [("given_up", "given up"), ("expired", "expired"), ("failed", "The image is gone.")]
)
def test_an_episode_that_ends_without_a_grade_says_so_and_has_no_reward(
    state, words, session, monkeypatch, tmp_path
):
    def fail(*arguments):
        raise Failure("The image is gone.")

    monkeypatch.setattr(live, "start", fail)
    sessions.begin(session, toys.code_task())
    ends = {"given_up": sessions.close, "expired": sessions.expire}
    ends.get(state, lambda session: runner.run(session.episode.job_id))(session)
    trajectory = exported(session.episode)
    assert words in told(trajectory)[-1]["message"]
    assert [trajectory["extra"][key] for key in ("state", "reward", "patch")] == [state, None, None]
    again = imported(trajectory, tmp_path)
    assert (again.accepted, exported(again)["steps"]) == (None, trajectory["steps"])
