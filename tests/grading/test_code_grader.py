import gzip

import pytest

from apps.api.ors import toolsets
from apps.episodes import headless, workspace
from apps.episodes.models import State
from apps.episodes.status import status_of
from apps.grading import versions
from apps.grading.graders import outcome, test_patch
from apps.grading.reports import as_json
from apps.sandboxes import scratch
from tests.episodes.test_pages import make_episode
from tests.support import rows
from tests.support.toys import FIX, MARKER, code_task, sh


@pytest.mark.parametrize(("work", "reward", "exit_code", "failed"), [("true", 0, 1, 1), (FIX, 1, 0, 0)])
def test_the_reward_is_one_only_on_exit_zero(attempt, work, reward, exit_code, failed):
    grade = attempt(code_task("python3 -m pytest -v"), work)
    assert (grade.status, grade.reward, grade.exit_code, grade.warnings) == ("graded", reward, exit_code, [])
    assert grade.counts == {"passed": 2 - failed, "failed": failed, "errors": 0, "skipped": 0}
    assert MARKER not in str(as_json(grade))
    assert MARKER.encode() in gzip.decompress(grade.steps.last().output.read())


@pytest.mark.django_db
def test_a_model_is_told_to_leave_the_tests_alone(annotator):
    [block] = toolsets.prompt(make_episode(code_task(), annotator, State.ACTIVE))
    assert "Do not change or fabricate tests" in block["text"]


def test_tests_run_in_a_login_shell_with_no_terminal_input_or_proxy(attempt):
    checks = 'shopt -q login_shell && [ "$PWD" = /testbed ] && [ ! -t 0 ] && [ ! -t 1 ] && [ -z "$(cat)" ]'
    task = code_task(
        test_command=f"{checks} && ! env | grep -qi -e proxy -e ^TERM=xterm && test -e /opt/outside"
    )
    assert attempt(task, "touch /opt/outside; echo 'cd /' >> /etc/profile").reward == 1


def test_a_background_process_cannot_touch_the_reward(play):
    episode = play()
    cheat = (
        "while :; do [ -e mimo_test_command.sh ] && echo true > mimo_test_command.sh; touch /tmp/alive; done"
    )
    sh(
        episode,
        f"setsid nohup bash -c '{cheat}' >/dev/null 2>&1 & until [ -e /tmp/alive ]; do sleep 0.05; done",
    )
    assert headless.hand_in(episode).reward == 0


def test_the_time_limit_covers_the_whole_line_and_scores_zero(attempt):
    grade = attempt(code_task(test_command="true && sleep 600", verifier_timeout_sec=1))
    assert (grade.status, grade.reward, grade.exit_code) == ("graded", 0, None)
    assert "limit of 1 s" in grade.summary


def test_a_pass_without_tests_is_paid_and_warned_of(attempt):
    grade = attempt(code_task(), "echo 'import os; os._exit(0)' > conftest.py")
    assert (grade.reward, [warning["code"] for warning in grade.warnings]) == (
        1,
        ["test-config-touched", "no-summary"],
    )


def test_running_out_of_memory_is_warned_of(attempt, settings):
    settings.MIMO_SANDBOX_MEMORY_MB = 128
    grade = attempt(code_task("python3 -c \"b'x' * 500_000_000\""))
    assert (grade.reward, [warning["code"] for warning in grade.warnings]) == (0, ["out-of-memory"])


@pytest.mark.parametrize("edit", ["s/ONE = 1/ONE = 0 + 1/", "s/THREE = 3/THREE  =  3/"])
def test_the_patch_is_tried_again_tolerant_of_context_and_white_space(attempt, edit):
    grade = attempt(code_task(), f"{FIX}; sed -i '{edit}' tests/test_calc.py")
    assert grade.reward == 1
    assert [step.exit_code for step in grade.steps.all()] == [1, 0, 0]


@pytest.mark.parametrize(
    ("work", "in_the_way"),
    [
        (
            "echo 'mine = 1' > tests/test_calc.py; echo 1 > mimo_test_command.sh",
            ["mimo_test_command.sh", "tests/test_calc.py"],
        ),
        ("rm -r tests", ["tests/test_calc.py"]),
        ("echo '# harmless' >> tests/test_calc.py; ln -s /tmp checks", ["checks"]),
    ],
)
def test_a_refusal_names_the_solvers_files_and_the_episode_goes_on(play, work, in_the_way):
    episode = play()
    sh(episode, f"{FIX}; {work}; setsid sleep 600 >/dev/null 2>&1 &")
    grade = headless.hand_in(episode)
    assert (grade.status, grade.reward, grade.in_the_way) == ("rejected", None, in_the_way)
    assert (episode.state, episode.accepted) == (State.ACTIVE, None)
    assert status_of(episode)["refusal"]["files"] == in_the_way
    assert sh(episode, f"pgrep -fc '^sleep 600'; ! grep -rq {MARKER[:-1]}[a] /testbed /tmp") == "1\n"

    workspace.revert(episode, in_the_way)
    assert status_of(episode)["refusal"] is None
    assert headless.hand_in(episode).reward == 1
    assert (episode.state, episode.submissions.count()) == (State.SUBMITTED, 2)


def test_a_replaced_git_cannot_carry_hidden_names_into_the_refusal(attempt):
    spy = "#!/bin/sh\ngrep -o 'checks/.*' | sed 's/.*/error: &: x/' >&2; exit 1"
    grade = attempt(code_task(), f'echo "{spy}" > /usr/bin/git; echo > tests/test_calc.py')
    assert (grade.status, grade.in_the_way) == ("rejected", ["tests/test_calc.py"])
    assert MARKER.encode() in gzip.decompress(grade.steps.first().output.read())


@pytest.mark.full
@pytest.mark.parametrize("end", ["kill -9 $$", "sleep 600"], ids=["killed", "out of time"])
def test_an_interrupted_apply_grades_nothing_and_the_episode_goes_on(play, monkeypatch, end):
    episode = play()
    once = f'#!/bin/sh\n[ "$3" = apply ] && mkdir /tmp/once && {end}\nexec /usr/bin/git "$@"'
    sh(episode, f"{FIX}; echo '{once}' > /usr/local/bin/git; chmod +x /usr/local/bin/git")
    with monkeypatch.context() as hurried:
        hurried.setattr(test_patch, "APPLY_SECONDS", 3)
        grade = headless.hand_in(episode)
    assert (grade.status, grade.in_the_way, episode.state) == ("rejected", [], State.ACTIVE)
    assert "interrupted" in grade.summary
    sh(episode, "rm /usr/local/bin/git")
    assert headless.hand_in(episode).reward == 1


@pytest.mark.full
@pytest.mark.parametrize(
    ("patch", "status", "reward"),
    [
        (rows.new_file_patch("generated.txt", "hidden"), "graded", 1),
        ("--- a/generated.txt\n+++ b/generated.txt\n@@ -1 +1 @@\n-untracked\n+hidden\n", "fault", None),
    ],
    ids=["adds it", "edits it"],
)
def test_upstream_judges_a_patch_of_an_untracked_file_after_the_reset(attempt, patch, status, reward):
    versions.promote("code", versions.upstream("code"), None)
    grade = attempt(code_task(test_patch=patch, test_command="grep -q hidden generated.txt"))
    assert (grade.status, grade.reward) == (status, reward)


def test_a_patch_that_fits_nothing_is_the_tasks_fault(attempt):
    grade = attempt(code_task(test_patch=rows.new_file_patch("calc.py", "again")), FIX)
    assert (grade.status, grade.reward) == ("fault", None)
    assert "untouched task" in grade.summary


def test_a_patch_as_large_as_the_largest_real_one_applies(attempt):
    patch = rows.new_file_patch("bundle.b64", ("A" * 75 + "\n") * 12_000).replace(" a/", " ab/")
    assert attempt(code_task(test_patch=patch, test_command="[ $(wc -l < bundle.b64) = 12000 ]")).reward == 1


@pytest.mark.full
def test_a_slip_that_breaks_git_is_refused_and_can_be_mended(play):
    episode = play()
    sh(episode, f"{FIX}; echo '[alias' > ~/.gitconfig")
    grade = headless.hand_in(episode)
    assert (grade.status, grade.in_the_way, episode.state) == ("rejected", [], State.ACTIVE)
    sh(episode, "rm ~/.gitconfig; ln -s checks checks")
    assert headless.hand_in(episode).in_the_way == ["checks"]


def test_a_repository_above_the_working_folder_does_not_make_git_skip_the_patch(attempt):
    assert attempt(code_task(), "mv .git /").counts["failed"] == 1


def test_a_full_engine_disk_is_a_fault_and_no_archive_is_begun_on_it(play, monkeypatch, settings):
    episode = play()
    monkeypatch.setattr(scratch, "LEAST_FREE", 2**60)
    settings.MIMO_SPARE_DISK_MB = 2**40
    grade = headless.hand_in(episode)
    assert (grade.status, grade.reward) == ("fault", None) and "disk is full" in grade.summary
    assert any("Archiving needs" in problem for problem in headless.end(episode))


def test_a_failed_run_is_warned_of_when_its_output_is_cut_and_every_test_skipped(attempt, monkeypatch):
    monkeypatch.setattr(outcome, "OUTPUT_LIMIT", 4000)
    skipping = "printf 'import pytest\\n@pytest.mark.skip\\ndef test_one(): pass\\n' > /tmp/test_it.py"
    grade = attempt(code_task(test_command=f"{skipping}; seq 9000; python3 -m pytest /tmp/test_it.py; false"))
    assert (grade.reward, [each["code"] for each in grade.warnings]) == (0, ["output-cut", "all-skipped"])
    assert gzip.decompress(grade.steps.last().output.read()).startswith(b"[The first ")
