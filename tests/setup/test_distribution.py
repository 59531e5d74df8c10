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

from tests.setup.checkout import copy_checkout, outside_environment, run, source_files
from tests.support.console import Console
from tests.support.needs import ROOT

ASSETS = ("templates/", "static/", "data/")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A folder with the sdist, and the wheel that was built from it."""
    source = copy_checkout(tmp_path_factory.mktemp("source"))
    if (ROOT / "static/dist").exists():
        shutil.copytree(ROOT / "static/dist", source / "static/dist")
    run(sys.executable, "-m", "build", "--no-isolation", cwd=source)
    return source / "dist"


def serves_the_samples(console):
    assert console.run("setup", check=False).returncode == 3
    listed = {json.loads(line)["id"] for line in console.run("tasks", "--json").stdout.splitlines()}
    assert listed == {path.parent.name for path in ROOT.glob("data/samples/*/task.toml")}
    try:
        console.serve()
        assert "<form" in requests.get(console.url).text
        for page in (ROOT / "frontend/pages").glob("*.js"):
            assert (
                "javascript" in requests.get(f"{console.url}/static/dist/{page.name}").headers["Content-Type"]
            )
    finally:
        console.stop()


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
        sdist.extractall(tmp_path, filter="data")
    assert len(names) == len(set(names))
    assert not any("node_modules" in name for name in names)
    run(sys.executable, next(tmp_path.glob("*/scripts/bundle.py")), "--check")


@pytest.mark.full
def test_the_wheel_runs_outside_the_checkout(built, tmp_path, no_engine, monkeypatch):
    site = tmp_path / "site"
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--target",
        site,
        *built.glob("*.whl"),
    )
    monkeypatch.chdir(tmp_path)
    console = Console(tmp_path / "home", PYTHONPATH=str(site))
    console.command = [sys.executable, str(site / "bin/mimo-console")]
    where = "import apps; from django.conf import settings; print(apps.__path__[0], settings.ASSETS_DIR)"
    assert console.run("shell", "-v0", "-c", where).stdout == f"{site}/apps {site}/mimo_site\n"
    serves_the_samples(console)

    # pip compiles the samples' Python files, and that must not change the tasks.
    count = (
        "shell",
        "-v0",
        "-c",
        "from apps.tasks.models import TaskRevision as R; print(R.objects.count())",
    )
    revisions = console.run(*count).stdout
    Console(tmp_path / "home").run("setup", check=False)
    assert console.run(*count).stdout == revisions


@pytest.mark.full
def test_pip_installs_it_from_a_git_repository(tmp_path, no_engine, monkeypatch):
    source = copy_checkout(tmp_path / "source")
    run("git", "init", "-q", cwd=source)
    run("git", "add", ".", cwd=source)
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-qm.", cwd=source)
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", f"git+file://{source}", env=outside_environment())
    shutil.rmtree(source)
    monkeypatch.chdir(tmp_path)
    console = Console(tmp_path / "home")
    console.command = [str(tmp_path / "venv/bin/mimo-console")]
    serves_the_samples(console)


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
