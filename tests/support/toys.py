"""Tiny tasks on a real image, and episodes of them that run in the tests' own process."""

from pathlib import Path

import pytest

from apps.episodes import headless, lifecycle, tools
from apps.episodes.models import Purpose
from apps.sandboxes import live, local_images
from apps.sandboxes.box import Limits
from apps.sandboxes.models import Installation, Sandbox, new_installation_id
from apps.sandboxes.scratch import scratch
from tests.support import rows

IMAGE = "mimo-console/test-toy:1"
INSTALLATION = new_installation_id()
MARKER = "hidden_marker_7f3a"
FIX = "sed -i 's/a - b/a + b/' calc.py"
EDIT_TESTS = f"""\
diff --git a/tests/test_calc.py b/tests/test_calc.py
--- a/tests/test_calc.py
+++ b/tests/test_calc.py
@@ -3,6 +3,10 @@
 ONE = 1
 TWO = 2
 THREE = 3
+
+
+def test_{MARKER}():
+    assert add(ONE, TWO) == THREE
{" "}
{" "}
 def test_zero():
"""


def code_row(runner="python3 -m pytest", id="toy-code", **instance):
    patch = EDIT_TESTS + rows.new_file_patch(f"checks/{MARKER}.txt", "hidden")
    patch += rows.new_file_patch("mimo_test_command.sh", runner, "100755")
    return rows.code_row(id, **{"test_patch": patch, **instance})


def code_task(runner="python3 -m pytest", image=IMAGE, **instance):
    return rows.make_task(rows.spec_of(code_row(runner, **instance), image))


def terminal_task(script, files=(), **instance):
    row = rows.terminal_row("toy-terminal", files={"test.sh": script, **dict(files)}, **instance)
    return rows.make_task(rows.spec_of(row, IMAGE))


def sh(episode, command):
    ran = tools.bash(episode, command)
    assert ran.exit_code == 0, ran.output
    return ran.output


@pytest.fixture(scope="session")
def toy_image(engine):
    local_images.ensure_built(IMAGE, Path(__file__).with_name("toy"))
    return IMAGE


@pytest.fixture
def play(toy_image, transactional_db, annotator, request):
    """Start the annotator's episode on a task, and wait until it is ready."""
    if not request.node.get_closest_marker("own_installation"):
        # One name from test to test, so that a toy's prepared image is made once.
        Installation.objects.get_or_create(pk=1, defaults={"name": INSTALLATION})

    def start(task=None):
        episode = lifecycle.start(task or code_task(), annotator, Purpose.PRACTICE)
        headless.wait(episode)
        return episode

    yield start
    for sandbox in Sandbox.objects.filter(removed_at=None):
        live.remove(sandbox)


@pytest.fixture
def attempt(play):
    """Run a command as the solver, submit, and return the grade."""

    def run(task, command="true"):
        episode = play(task)
        sh(episode, command)
        return headless.hand_in(episode)

    return run


@pytest.fixture
def box(toy_image, transactional_db):
    with scratch(toy_image, Limits(cpus=1, memory_mb=256, disk_mb=200, processes=128)) as container:
        yield container
