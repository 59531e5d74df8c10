import json
import re
import shutil
import sys
import tarfile
import tomllib
import zipfile

import pytest
import requests
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from apps.tasks.models import Family
from tests.setup.checkout import copy_checkout, outside_environment, run, source_files
from tests.support.answers import scores
from tests.support.console import Console
from tests.support.judge import verdict
from tests.support.needs import ROOT

ASSETS = ("templates/", "static/", "data/")
SOLUTIONS = {
    "sample-code-slugify": ("--script", "solution.sh"),
    "sample-terminal-access-log": ("--script", "solution.sh"),
    "sample-general-vendor-hold": ("--script", "solution.sh"),
    "sample-music-jig": ("--answer", "solution.abc"),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A folder with the sdist, and the wheel that was built from it."""
    source = copy_checkout(tmp_path_factory.mktemp("source"))
    if (ROOT / "static/dist").exists():
        shutil.copytree(ROOT / "static/dist", source / "static/dist")
    run(sys.executable, "-m", "build", "--no-isolation", cwd=source)
    return source / "dist"


def test_the_wheel_holds_all_the_code_and_assets_and_nothing_else(built):
    names = set(zipfile.ZipFile(next(built.glob("*.whl"))).namelist())
    bundle = {name for name in names if name.startswith("mimo_site/static/dist/")}
    metadata = {name for name in names if ".dist-info/" in name}
    code = {name for name in source_files() if name.startswith(("apps/", "mimo_site/"))}
    assets = {f"mimo_site/{name}" for name in source_files() if name.startswith(ASSETS)}
    assert names - bundle - metadata == code | assets
    assert any(name.endswith(".js") for name in bundle)
    assert any(name.endswith("/LICENSE") for name in metadata)


def test_the_sdist_holds_the_bundle_so_that_installing_it_needs_no_node(built, tmp_path):
    with tarfile.open(next(built.glob("*.tar.gz"))) as sdist:
        names = sdist.getnames()
    run("tar", "-xf", sdist.name, cwd=tmp_path)
    assert len(names) == len(set(names))
    assert not any("node_modules" in name for name in names)
    run(sys.executable, next(tmp_path.glob("*/scripts/bundle.py")), "--check")


@pytest.fixture
def wheel(built):
    return next(built.glob("*.whl"))


@pytest.fixture
def repository(tmp_path):
    source = copy_checkout(tmp_path / "source")
    run("git", "init", "-q", cwd=source)
    run("git", "add", ".", cwd=source)
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-qm.", cwd=source)
    return f"git+file://{source}"


@pytest.mark.full
@pytest.mark.parametrize("source", ["wheel", "repository"])
def test_installed_outside_the_checkout_it_serves_and_grades_a_sample_of_each_family(
    source, request, engine, judge, tmp_path, monkeypatch
):
    venv = tmp_path / "venv"
    run(sys.executable, "-m", "venv", venv)
    run(venv / "bin/pip", "install", request.getfixturevalue(source), env=outside_environment())
    shutil.rmtree(tmp_path / "source", ignore_errors=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    judge.respond = lambda prompt: verdict(prompt.item_id, True) if prompt.anchor else scores(10)
    console = Console(tmp_path / "home", **judge.environment)
    console.command = [str(venv / "bin/mimo-console")]
    where = "import apps; from django.conf import settings; print(apps.__path__[0], settings.ASSETS_DIR)"
    places = console.run("shell", "-v0", "-c", where).stdout.split()
    assert [place.startswith(str(venv)) for place in places] == [True, True]

    console.run("setup")
    listed = [json.loads(line) for line in console.run("tasks", "--json").stdout.splitlines()]
    families = {task["id"]: task["family"] for task in listed}
    assert set(families) == {path.parent.name for path in ROOT.glob("data/samples/*/task.toml")}
    assert {families[task] for task in SOLUTIONS} == set(Family.values)
    try:
        console.serve()
        assert "What to do next" in requests.get(console.link("owner", "lead")).text
        for page in (ROOT / "frontend/pages").glob("*.js"):
            script = requests.get(f"{console.url}/static/dist/{page.name}")
            assert "javascript" in script.headers["Content-Type"]
        for task, (option, file) in SOLUTIONS.items():
            graded = console.run("grade", task, option, ROOT / "data/samples" / task / file, "--json")
            assert (task, json.loads(graded.stdout)["reward"]) == (task, 1)
    finally:
        console.stop()

    # pip compiles the samples' Python files, and that must not change the tasks.
    revisions = console.query("select id from tasks_taskrevision")
    Console(tmp_path / "home").run("setup")
    assert console.query("select id from tasks_taskrevision") == revisions


def test_every_python_package_is_pinned_to_a_version_that_the_project_allows():
    lines = [line for line in (ROOT / "constraints.txt").read_text().splitlines() if not line.startswith("#")]
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+", line) for line in lines)
    pins = {canonicalize_name(line.split("==")[0]): line.split("==")[1] for line in lines}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for needed in map(Requirement, project["dependencies"] + project["optional-dependencies"]["dev"]):
        assert canonicalize_name(needed.name) in pins, "Renew the pins as docs/reference/setup.md says."
        assert pins[canonicalize_name(needed.name)] in needed.specifier


def test_the_npm_lock_holds_no_download_addresses():
    packages = json.loads((ROOT / "package-lock.json").read_text())["packages"]
    assert packages
    assert [name for name, package in packages.items() if "resolved" in package] == []
