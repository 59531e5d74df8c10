import json

import pytest
from docker import APIClient
from docker.types import Ulimit

from apps.episodes import headless, submitting
from apps.episodes.errors import WrongState
from apps.episodes.models import State
from apps.grading.reports import as_json
from apps.jobs import runner
from tests.support.toys import MARKER, sh, terminal_task

REWARD = "/logs/verifier/reward.txt"


@pytest.mark.parametrize(("written", "exit_code", "reward"), [("0", 0, 0), ("1.0", 3, 1)])
def test_the_reward_file_decides_and_not_the_exit_code(attempt, written, exit_code, reward):
    grade = attempt(terminal_task(f"echo {written} > {REWARD}; exit {exit_code}"))
    assert (grade.status, grade.reward, grade.exit_code) == ("graded", reward, exit_code)


@pytest.mark.parametrize("script", ["true", f"echo -1 > {REWARD}", f"echo nan > {REWARD}", f": > {REWARD}"])
def test_no_usable_reward_is_a_fault_whatever_the_solver_left_there(attempt, script):
    grade = attempt(terminal_task(script), f"echo 1 > {REWARD}; ln -sf /bin/true /usr/bin/rm")
    assert (grade.status, grade.reward, grade.reward_max) == ("fault", None, None)


@pytest.mark.full
def test_an_engines_low_soft_limit_on_open_files_binds_neither_solver_nor_tests(attempt, monkeypatch):
    def as_docker_29(client, create=APIClient.create_host_config, **options):
        options["ulimits"].append(Ulimit(name="nofile", soft=1024, hard=4096))
        return create(client, **options)

    monkeypatch.setattr(APIClient, "create_host_config", as_docker_29)
    script = f'[ "$(ulimit -Sn) $(xargs < /limits)" = "4096 4096 4096" ] && echo 1 > {REWARD}'
    solver = "ulimit -Sn > /limits; awk '/open files/ {print $4}' /proc/1/limits >> /limits"
    assert attempt(terminal_task(script), solver).reward == 1


def test_the_tests_folder_holds_exactly_the_hidden_files(attempt):
    script = f"""
        [ "$PWD $(cd /tests; find . -type f | sort | xargs)" = "/app ./fixtures/deep/data.bin ./test.sh" ] &&
        [ "$(od -An -tx1 /tests/fixtures/deep/data.bin)" = " ff 00 0d 0a" ] && echo 1 > {REWARD}
    """
    task = terminal_task(script, {"fixtures/deep/data.bin": b"\xff\0\r\n"})
    assert attempt(task, "[ ! -e /tests/test.sh ] && touch /tests/conftest.py").reward == 1


def test_a_timeout_is_zero_even_after_a_reward_was_written(attempt):
    grade = attempt(terminal_task(f"echo 1 > {REWARD}; sleep 600", verifier_timeout_sec=1.0))
    assert (grade.status, grade.reward) == ("graded", 0)


def test_a_background_process_cannot_touch_the_reward(play):
    episode = play(terminal_task(f"echo 0 > {REWARD}; sleep 1"))
    sh(episode, f"setsid nohup bash -c 'while :; do echo 1 > {REWARD}; done' >/dev/null 2>&1 &")
    sh(episode, f"rm {REWARD}; until grep -qs 1 {REWARD}; do sleep 0.05; done")
    assert headless.hand_in(episode).reward == 0


def test_counts_come_from_the_report_and_its_traces_stay_hidden(attempt):
    summary = {"tests": 3, "passed": 2, "failed": 1, "skipped": 0, "pending": 0, "other": 0}
    report = json.dumps({"results": {"summary": summary, "tests": [{"name": MARKER, "trace": MARKER}]}})
    grade = attempt(terminal_task(f"cp /tests/r /logs/verifier/ctrf.json; echo 0 > {REWARD}", {"r": report}))
    assert (grade.counts["passed"], grade.counts["failed"]) == (2, 1)
    assert MARKER not in str(as_json(grade))


def test_a_guards_rejection_is_explained_without_its_output(attempt):
    script = f"echo 'anti_hack_guard: REJECT protected_file_mutated:{MARKER}' >&2; echo 0 > {REWARD}"
    grade = attempt(terminal_task(script))
    assert grade.reward == 0
    assert "changed a protected file" in grade.summary and MARKER not in grade.summary


def test_a_fault_can_be_graded_again_and_nothing_is_overwritten(play):
    episode = play(terminal_task("true"))
    first = headless.hand_in(episode)
    assert (episode.state, episode.accepted) == (State.SUBMITTED, first.submission)
    submitting.regrade(episode)
    submitting.regrade(episode)
    second = runner.finish(episode.job).grade
    assert list(episode.accepted.grades.order_by("pk")) == [first, second]
    assert episode.grade == second
    with pytest.raises(TypeError, match="never changed"):
        first.save()


def test_a_solver_cannot_roll_a_reward_again(play):
    episode = play(terminal_task(f"echo 0 > {REWARD}"))
    headless.hand_in(episode)
    with pytest.raises(WrongState):
        submitting.regrade(episode)
