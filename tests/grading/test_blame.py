"""A solver who wrecks what grading needs gets no fault that passes for the console's."""

import pytest

from apps.episodes import headless
from apps.episodes.models import State
from apps.sandboxes import live
from apps.sandboxes.engine.containers import Container
from apps.sandboxes.errors import SandboxError
from tests.support.toys import FIX, code_task, terminal_task

pytestmark = pytest.mark.full

FAILING = "echo 0 > /logs/verifier/reward.txt"


def wrecked(episode, command):
    assert live.container_of(episode.sandbox).run(["sh", "-c", command]).ok
    return headless.hand_in(episode)


def blamed(grade):
    return "fault-from-submission" in [warning["code"] for warning in grade.warnings]


@pytest.mark.parametrize("command", ["rm -rf /usr", "rm /usr/lib/*/libc.so.6", "rm /usr/bin/env"])
def test_code_in_which_the_hidden_tests_cannot_be_applied_is_turned_back(play, command):
    episode = play()
    grade = wrecked(episode, command)
    assert (grade.status, grade.reward, episode.state) == ("rejected", None, State.ACTIVE)
    assert "give the episode up" in grade.summary
    headless.end(episode)
    assert live.container_of(episode.sandbox).status() == "missing"


def test_an_engine_that_stumbles_once_turns_no_honest_work_back(play, monkeypatch):
    episode, start, refusals = play(), Container.start, [SandboxError("The container engine refused.")]

    def stumble(container):
        if refusals:
            raise refusals.pop()
        start(container)

    assert live.container_of(episode.sandbox).run(["sh", "-c", FIX], cwd=episode.sandbox.cwd).ok
    monkeypatch.setattr(Container, "start", stumble)
    grade = headless.hand_in(episode)
    assert (grade.status, grade.reward, refusals) == ("graded", 1, [])


def test_a_crash_once_the_hidden_tests_run_gives_no_second_try(play, settings):
    settings.MIMO_SANDBOX_DISK_MB = 100
    episode = play(code_task("bash calc.py"))
    grade = wrecked(episode, f"echo 'truncate -s 90M /a /b; sleep 60' > {episode.sandbox.cwd}/calc.py")
    assert (grade.status, blamed(grade), episode.state) == ("fault", True, State.SUBMITTED)


@pytest.mark.parametrize("command", ["rm -rf /usr", "rm /usr/bin/cat"])
def test_a_terminal_task_without_a_reward_is_a_fault_that_points_at_the_submission(play, command):
    grade = wrecked(play(terminal_task(f"cat /dev/null && {FAILING}")), command)
    assert (grade.status, grade.reward, blamed(grade)) == ("fault", None, True)
    assert grade.steps.count() <= 1


def test_a_fault_that_the_untouched_task_has_too_is_not_blamed_on_the_solver(play):
    grade = wrecked(play(terminal_task(f"no-such-tool && {FAILING}")), "rm /usr/bin/cat")
    assert (grade.status, blamed(grade)) == ("fault", False)
