import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from apps.grading import versions
from apps.sandboxes.engine import private
from apps.sandboxes.engine.facts import Facts
from mimo_site import diagnosis, engine_diagnosis
from tests.support.console import Console

GOOD = Facts("28.0", "linux", "x86_64", 8, 16 * 2**30, "overlay2", [], None)


def test_a_new_installation_without_an_engine_is_told_what_to_do(no_engine, tmp_path):
    result = Console(tmp_path, OPENAI_API_KEY="", CHAT_API_KEY="").run("doctor", check=False)
    assert result.returncode == 1
    assert "These need mending: engine, data" in result.stderr
    for remedy in ("unset DOCKER_HOST", "Run `mimo-console setup`", "Set OPENAI_API_KEY"):
        assert remedy in result.stdout


@pytest.mark.full
def test_a_real_engine_is_examined_and_the_judges_key_is_not_shown(own_engine, tmp_path):
    private.ensure_running(create=True)
    found = Console(tmp_path / "home", CHAT_API_KEY="sk-secret", MIMO_SPARE_DISK_MB=str(2**40)).findings()
    assert "the console's private engine" in found["engine"]["detail"]
    assert "A sandbox gets 2 CPUs" in found["limits"]["detail"]
    assert [found[subject]["status"] for subject in ("images", "engine disk", "home disk")] == ["problem"] * 3
    assert found["judge"]["status"] == "ok"
    assert "sk-secret" not in str(found)


@pytest.mark.full
def test_a_damaged_database_is_found(no_engine, console):
    console.run("setup", check=False)
    assert "only the" in console.findings()["data"]["detail"]
    path = console.home / "console.sqlite3"
    with closing(sqlite3.connect(path)) as database:
        [(page,)] = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'tasks_task'")
        [(size,)] = database.execute("PRAGMA page_size")
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    assert "The database is damaged" in console.findings()["data"]["detail"]


@pytest.mark.django_db
def test_assets_that_are_not_bundled_are_a_problem(no_engine, settings, tmp_path):
    settings.ASSETS_DIR = tmp_path
    assert {found.subject: found.status for found in diagnosis.examine()}["assets"] == "problem"


@pytest.mark.django_db
def test_a_judge_model_that_a_promoted_grader_overrules_is_warned_of(no_engine, settings):
    def warnings():
        return [found.detail for found in diagnosis.examine() if found.subject == "grader"]

    for family in ("code", "general_agent"):
        versions.promote(family, versions.upstream(family), None)
    assert warnings() == []
    settings.MIMO_JUDGE_MODEL = "newer"
    [warning] = warnings()
    assert "judged by gpt-5-mini and not by the server's newer" in warning
    versions.promote("general_agent", None, None)
    assert warnings() == []


@pytest.mark.parametrize(
    ("changes", "engine_status", "limits_status"),
    [
        ({}, "ok", "ok"),
        ({"system": "windows"}, "problem", "ok"),
        ({"architecture": "aarch64"}, "warning", "ok"),
        ({"storage_driver": "vfs"}, "warning", "ok"),
        ({"unsupported_limits": ["memory"]}, "ok", "problem"),
        ({"cpus": 1}, "ok", "warning"),
        ({"memory_bytes": 2 * 2**30}, "ok", "warning"),
    ],
)
def test_an_engines_shortcomings_are_weighed(changes, engine_status, limits_status):
    host = replace(GOOD, **changes)
    assert engine_diagnosis.engine_finding(host, "here").status == engine_status
    assert engine_diagnosis.limits_finding(host).status == limits_status


@pytest.mark.parametrize(
    ("free", "status"), [(None, "warning"), (10**8, "problem"), (10**10, "warning"), (10**11, "ok")]
)
def test_the_engines_disk_is_weighed_against_the_largest_image(free, status):
    assert engine_diagnosis.engine_disk_finding(free).status == status
