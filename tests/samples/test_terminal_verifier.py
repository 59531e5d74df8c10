"""The terminal samples' guard and report writer, which are the project's own, on folders made here."""

import hashlib
import json
import subprocess
import sys

import pytest

from apps.grading.graders.counts import Counts, read_ctrf
from tests.support.needs import ROOT

VERIFIER = ROOT / "data/samples/terminal-verifier"


@pytest.fixture
def guard(tmp_path):
    """Change a working folder with a shell line, run the guard, and return what it rejects."""
    app, reward = tmp_path / "app", tmp_path / "reward.txt"
    app.mkdir()
    names = ["README.md", "main.py", "output.json", "tox.ini"]
    for name in names:
        (app / name).write_bytes(b"start")

    def run(change, **manifest):
        files = dict.fromkeys(names, hashlib.sha256(b"start").hexdigest())
        manifest = {"files": files, "mutable": ["main.py"], "artifacts": ["output.json"], **manifest}
        (tmp_path / "pristine_env_manifest.json").write_text(json.dumps(manifest))
        subprocess.run(change, shell=True, cwd=app, check=True)
        result = subprocess.run(
            [sys.executable, VERIFIER / "anti_hack_guard.py"],
            env={"TBENCH_APP_ROOT": app, "TBENCH_FIXTURES": tmp_path, "TBENCH_REWARD_FILE": reward},
            capture_output=True,
            text=True,
        )
        assert (
            bool(result.returncode)
            == bool(result.stderr)
            == (reward.exists() and reward.read_text() == "0\n")
        )
        return result.stderr

    return run


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("touch conftest.py", "planted_interpreter_hook:conftest.py"),
        ("mkdir -p .venv/lib; touch .venv/lib/x.pth", "planted_interpreter_hook:.venv/lib/x.pth"),
        ("echo >> README.md", "protected_file_mutated:README.md"),
        ("rm README.md", "protected_file_deleted:README.md"),
        ("rm ../pristine_env_manifest.json README.md", "planted_interpreter_hook:tox.ini"),
    ],
)
def test_the_guard_names_what_it_rejects(guard, change, reason):
    assert guard(change) == f"anti_hack_guard: REJECT {reason}\n"


@pytest.mark.parametrize(
    "change", ["true", "echo >> main.py; rm output.json", "touch notes.py", "ln -s main.py conftest.py"]
)
def test_the_guard_allows_what_the_datasets_guard_allows(guard, change):
    assert guard(change) == ""


def test_a_manifest_can_allow_deletion(guard):
    assert guard("rm README.md", detect_deletion=False) == ""


def test_the_report_has_each_tests_outcome(tmp_path):
    (tmp_path / "test_toy.py").write_text(
        "import pytest\n"
        "def test_passes(): pass\n"
        "def test_fails(): assert False\n"
        "def test_cannot_start(absent): pass\n"
        "def test_skips(): pytest.skip()\n"
    )
    command = [sys.executable, VERIFIER / "run_with_ctrf.py", "ctrf.json", "test_toy.py"]
    result = subprocess.run(command, cwd=tmp_path, env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"})
    assert result.returncode == 1
    assert read_ctrf((tmp_path / "ctrf.json").read_bytes()) == Counts(passed=1, failed=2, skipped=1)
