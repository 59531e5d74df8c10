"""Processes of one team, each with a home of its own, that agree or do not."""

import secrets
import shutil

import pytest

from mimo_site import versions
from tests.support.backends import Redis
from tests.support.console import Console
from tests.support.needs import ROOT, free_port
from tests.support.solver import Solver

pytestmark = pytest.mark.full

PASSWORD = "hunter2hunter2"


@pytest.fixture(scope="module")
def shared(postgres, tmp_path_factory):
    redis = Redis().start()
    yield {
        "DATABASE_URL": postgres.new_database(),
        "REDIS_URL": redis.url,
        "MIMO_SECRET_KEY": secrets.token_hex(32),
        "MIMO_FILES_DIR": str(tmp_path_factory.mktemp("files")),
    }
    redis.stop()


@pytest.fixture(scope="module")
def first(shared, tmp_path_factory):
    console = Console(tmp_path_factory.mktemp("first"), **shared).serve()
    yield console
    console.stop()


def refusal(console, command="serve"):
    result = console.run(command, *(["--port", console.port] if command == "serve" else []), check=False)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr and PASSWORD not in result.stderr
    return result.stderr


def test_doctor_finds_a_team_that_agrees(first, shared, tmp_path):
    found = Console(tmp_path, **shared).findings()
    subjects = ("database", "redis", "version", "team", "storage")
    assert [found[subject]["status"] for subject in subjects] == ["ok"] * 5
    assert "serve on" in found["team"]["detail"]
    assert "Start `mimo-console worker`" in found["engine"]["remedy"]


def test_a_process_of_other_code_is_named_by_doctor_and_on_the_operators_page(first, shared, tmp_path):
    source = tmp_path / "source"
    for package in ("apps", "mimo_site"):
        shutil.copytree(ROOT / package, source / package)
    for name in ("data", "static", "templates"):
        (source / name).symlink_to(ROOT / name)
    with (source / "apps/grading/grades.py").open("a") as module:
        module.write("# A later commit.\n")
    upgraded = Console(tmp_path / "home", **shared)
    upgraded.command[-1] = shutil.copy(ROOT / "manage.py", source)
    lead = Solver(first, "lee", "lead")

    assert "is installed here" in upgraded.findings()["version"]["detail"]
    assert "different code" not in lead.http.get(f"{first.url}/operations/").text
    try:
        upgraded.serve()
        found, page = first.findings()["version"], lead.http.get(f"{first.url}/operations/").text
    finally:
        upgraded.stop()
    assert found["status"] == "problem"
    assert all(versions.source_digest(root) in found["detail"] for root in (ROOT, source))
    assert found["detail"] in page


@pytest.mark.parametrize(
    ("command", "forgotten"), [("serve", "MIMO_SECRET_KEY"), ("worker", "MIMO_FILES_DIR")]
)
def test_a_process_with_its_own_key_or_files_does_not_start(first, shared, tmp_path, command, forgotten):
    console = Console(tmp_path, **{**shared, forgotten: ""})
    assert forgotten in refusal(console, command)
    team = console.findings()["team"]
    assert (team["status"], forgotten in team["remedy"]) == ("problem", True)


@pytest.mark.parametrize("wrong", ["port", "password", "option"])
def test_a_redis_that_cannot_be_used_is_named_without_its_password(shared, tmp_path, wrong):
    url = {
        "port": f"redis://:{PASSWORD}@127.0.0.1:{free_port()}",
        "password": shared["REDIS_URL"].replace("//", f"//nobody:{PASSWORD}@"),
        "option": shared["REDIS_URL"] + "?colour=red",
    }[wrong]
    assert "correct REDIS_URL" in refusal(Console(tmp_path, **{**shared, "REDIS_URL": url}))


def test_a_folder_that_cannot_be_written_is_named(shared, tmp_path):
    assert "write to MIMO_FILES_DIR" in refusal(Console(tmp_path, **{**shared, "MIMO_FILES_DIR": __file__}))


def test_a_team_that_has_stopped_can_be_given_another_key(first, shared, tmp_path):
    first.stop()
    console = Console(tmp_path, **{**shared, "MIMO_SECRET_KEY": secrets.token_hex(32)})
    try:
        assert console.serve().findings()["team"]["status"] == "ok"
    finally:
        console.stop()
