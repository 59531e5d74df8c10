import json

import pytest

from apps.sandboxes.engine import connection, private
from apps.sandboxes.engine.build import describe
from apps.tasks import samples
from tests.support.console import Console


def task_ids(console):
    return {json.loads(line)["id"] for line in console.run("tasks", "--json").stdout.splitlines()}


def test_setup_builds_the_images_and_imports_the_samples_and_then_has_nothing_to_build(engine, console):
    assert "The samples are ready" in console.run("setup").stdout
    assert task_ids(console) == {sample.id for sample in samples.all_samples()}
    built = [describe(tag)["Id"] for tag in samples.images()]

    assert "Building" not in console.run("setup").stderr
    assert [describe(tag)["Id"] for tag in samples.images()] == built
    findings = map(json.loads, console.run("doctor", "--json", check=False).stdout.splitlines())
    assert {finding["subject"]: finding["status"] for finding in findings}["images"] == "ok"


def test_without_an_engine_setup_imports_the_samples_and_says_what_is_missing(no_engine, console):
    result = console.run("setup", check=False)
    assert result.returncode == 3
    assert f"No container engine answers at DOCKER_HOST ({no_engine})" in result.stderr
    assert "Traceback" not in result.stderr
    assert task_ids(console) == {sample.id for sample in samples.all_samples()}


@pytest.mark.full
def test_the_private_engine_can_be_stopped(own_engine, tmp_path):
    private.ensure_running(create=True)
    assert Console(tmp_path / "home").run("setup", "--stop-engine").stdout == "Stopped the private engine.\n"
    assert connection.problem(fresh=True)
