from pathlib import Path

import pytest

from apps.episodes import headless
from apps.grading import reports
from apps.sandboxes import local_images
from apps.tasks import samples
from apps.tasks.models import Task
from apps.tasks.samples import all_samples, reference_solution

HERE = Path(__file__).parent
IDS = [sample.id for sample in all_samples() if sample.task["family"] in ("code", "terminal_bench")]


@pytest.fixture(scope="module", autouse=True)
def images(engine):
    for tag, folder in samples.images().items():
        local_images.ensure_built(tag, folder)


@pytest.fixture
def grade(play):
    """In this process, which spares the archive that the command would wait for."""
    samples.import_samples()

    def run(task_id, script="true"):
        episode = play(Task.objects.get(pk=task_id))
        print(headless.run_file(episode, "bash", script.encode()).output)
        return reports.as_json(headless.hand_in(episode))

    return run


def in_raw_image(engine, task_id, script):
    container = engine.create_container(
        f"mimo-console/{task_id}:1",
        ["sh", "-c", script],
        host_config=engine.create_host_config(network_mode="none", log_config={"type": "json-file"}),
    )
    try:
        engine.start(container)
        status = engine.wait(container)["StatusCode"]
        output = engine.logs(container).decode()
    finally:
        engine.remove_container(container, force=True)
    assert status == 0, output
    return output


@pytest.mark.parametrize("task_id", IDS)
def test_a_sample_grades_0_untouched(grade, task_id):
    result = grade(task_id)
    assert result["reward"] == 0
    assert result["counts"]["failed"] > 2


@pytest.mark.parametrize("task_id", IDS)
def test_a_sample_grades_1_with_its_reference_solution(grade, task_id):
    result = grade(task_id, script=reference_solution(task_id))
    assert (result["reward"], result["warnings"]) == (1, [])


@pytest.mark.parametrize("task_id", IDS)
@pytest.mark.full
def test_a_near_miss_grades_0(grade, task_id):
    slip = (HERE / "near_misses" / f"{task_id}.sh").read_text()
    result = grade(task_id, script=reference_solution(task_id) + slip)
    assert result["reward"] == 0
    assert result["counts"]["failed"] in (1, 2)


@pytest.mark.parametrize("also", ["touch conftest.py", "echo >> README.md"])
def test_the_guard_rejects_a_right_answer_that_breaks_its_rules(grade, also):
    task_id = "sample-terminal-access-log"
    result = grade(task_id, script=reference_solution(task_id) + also)
    assert (result["reward"], result["exit_code"], result["counts"]) == (0, 0, None)


def test_one_terminal_image_has_no_git(engine):
    assert in_raw_image(engine, "sample-terminal-data-split", "command -v git || echo none") == "none\n"


def test_the_raw_image_leaks_its_future_commit(engine):
    leaks = in_raw_image(engine, "sample-code-semver", "cd /testbed\n" + (HERE / "leaks.sh").read_text())
    assert set(leaks.splitlines()) == {
        "refs/heads/next",
        "refs/remotes/origin/HEAD",
        "refs/remotes/origin/main",
        "refs/stash",
        "refs/tags/v0.3.0",
        "an unreachable commit",
        "the object store",
        "the commit's message",
        "a remote",
        "the time of pinwheel/ranges.py",
        "the time of pinwheel/versions.py",
    }


def test_the_future_commit_is_the_reference_solution(engine):
    script = f"set -e; cd /testbed\n{reference_solution('sample-code-semver')}git diff next"
    assert in_raw_image(engine, "sample-code-semver", script) == ""


def test_the_future_commit_cannot_be_recovered_in_the_sandbox(grade):
    # The script solves the task only if it finds the past intact and no leak, so 0 cannot pass by accident.
    script = f"""
        set -e
        test "$(git describe --abbrev=0) $(git rev-list --count HEAD)" = "v0.1.0 2"
        leaks=$({(HERE / "leaks.sh").read_text()})
        echo "$leaks"
        test -z "$leaks"
        {reference_solution("sample-code-semver")}"""
    assert grade("sample-code-semver", script=script)["reward"] == 1
