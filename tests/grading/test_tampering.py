import json
import time
from contextlib import nullcontext

import pytest

from apps.episodes import headless
from apps.grading.graders import tampering
from apps.grading.graders.outcome import Trial
from apps.grading.graders.test_machinery import PARTS
from apps.sandboxes import archive
from apps.sandboxes.engine import images
from apps.sandboxes.scratch import scratch
from apps.sandboxes.shell import script
from tests.grading.rubrics import LIMITS
from tests.support import rows
from tests.support.answers import grade_again
from tests.support.toys import FIX, MARKER, code_task, sh, terminal_task

SITE = "/usr/lib/python3/dist-packages"


def said(grade):
    return {warning["code"]: warning["message"] for warning in grade.warnings}


@pytest.mark.full
def test_touched_machinery_is_named_wherever_it_is_and_again_after_a_restore(play):
    episode = play()
    work = f"""
        {FIX}; touch "$(printf 'tests/jest.config.a\\nb')" tests/conftest.py {SITE}/x.pth
        echo '{{"scripts": {{"test": "true"}}}}' > package.json
        echo '# mine' >> {SITE}/_pytest/main.py; ln -s /bin/true /usr/local/bin/node; touch docs/pytest.py
        touch /etc/profile /usr/bin/git /tmp/conftest.py; echo '{{"name": "mine"}}' > docs/package.json
    """
    sh(episode, work)
    grade = headless.hand_in(episode)
    assert grade.reward == 1
    assert {code: words.partition(": ")[2] for code, words in said(grade).items()} == {
        "test-config-touched": "/testbed/package.json (added), /testbed/tests/conftest.py (added), "
        f"/testbed/tests/jest.config.a\nb (added), {SITE}/x.pth (added).",
        "runner-touched": "/testbed/docs/pytest.py (added), /usr/local/bin/node (added), "
        f"{SITE}/_pytest/main.py (changed).",
    }
    assert headless.end(episode) == []
    images.remove(archive.tag_of(grade.submission.snapshot))
    assert grade_again(grade.submission).warnings == grade.warnings


def test_the_hidden_tests_own_configuration_is_not_warned_of(attempt):
    patch = rows.new_file_patch(f"{MARKER}/conftest.py", "import os")
    grade = attempt(code_task(test_patch=patch, test_command="python3 -m pytest -k nothing"))
    assert (grade.reward, list(said(grade))) == (0, ["no-tests-run"])


def test_a_replaced_interpreter_is_paid_and_named_in_a_terminal_task(attempt):
    task = terminal_task("python3 -c 'raise SystemExit(1)' && echo 1 > /logs/verifier/reward.txt")
    grade = attempt(task, "ln -sf /bin/true /usr/bin/python3")
    assert grade.reward == 1
    assert said(grade)["runner-touched"].endswith(": /usr/bin/python3 (changed).")


def test_deleted_configuration_is_named(box, toy_image):
    with scratch(toy_image, LIMITS) as original:
        for each in (box, original):
            each.replace_folder("/app", {"sub/pytest.ini": b"", "notes.txt": b""})
        box.run(script("changes", "record"), cwd="/app")
        box.run(["rm", "-r", "/app/sub", "/app/notes.txt"])
        trial = Trial("", None, lambda: nullcontext(original), None, None, None, begun_at=time.time())
        [warning] = tampering.inspect(trial, box, "/app")
    assert warning.message.endswith(": /app/sub/pytest.ini (deleted).")


@pytest.mark.full
def test_a_search_that_fails_is_said_so_and_costs_no_reward(attempt):
    grade = attempt(code_task(), f"{FIX}; rm /usr/bin/sha256sum; touch conftest.py")
    assert (grade.reward, list(said(grade))) == (1, ["not-inspected"])


@pytest.mark.parametrize(
    ("pattern", "harmless", "telling"),
    [
        ("*/package.json", json.dumps({"version": "2"}), json.dumps({"jest": {"testMatch": []}})),
        ("*/pyproject.toml", "[tool.ruff]\nfix = true", "[tool.pytest.ini_options]\naddopts = '--co'"),
        ("*/setup.cfg", "[metadata]\nname = a", "[metadata]\n[tool:pytest]\naddopts = --co"),
        ("*/entry_points.txt", "[console_scripts]\na = a:b", "[pytest11]\na = a"),
        ("*/Cargo.toml", "[lib]\nname = 'a'", "[lib]\nharness = false"),
        ("*_test.go", "func TestA(t *testing.T) {\n}", "func TestMain(m *testing.M) {\n\tos.Exit(0)\n}"),
    ],
)
def test_only_the_part_of_a_shared_file_that_concerns_tests_counts(pattern, harmless, telling):
    assert PARTS[pattern](harmless) == [] != PARTS[pattern](telling)
