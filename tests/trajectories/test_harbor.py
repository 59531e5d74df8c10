"""Exports, read by Harbor's own models. Harbor needs Python 3.12, so it gets an environment of its own."""

import io
import json
import os
import shutil
import subprocess

import pytest
from django.conf import settings
from django.core.management import call_command
from filelock import FileLock

from apps.episodes import headless, lifecycle, systems, tools, workspace
from apps.episodes.models import Purpose
from tests.support import folders, toys
from tests.support.answers import TUNE, music_task
from tests.support.needs import missing
from tests.trajectories.documents import exported, imported
from tests.trajectories.keyboard import keyboard

pytestmark = [pytest.mark.full, pytest.mark.timeout(1800)]
RELEASE = "0.26.0"
VALIDATE = """
import json, sys
from harbor.models.trajectories import Trajectory
for line in sys.stdin:
    print(Trajectory.model_validate(json.loads(line)).extra["family"])
"""


def runs(program):
    """A version manager puts names on the PATH that do not run."""
    return shutil.which(program) and subprocess.run([program, "-V"], capture_output=True).returncode == 0


@pytest.fixture
def validate():
    folder = settings.MIMO_CACHE_DIR / f"harbor-{RELEASE}"
    python, installed = folder / "bin" / "python", folder / "installed"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not installed.exists():
            shutil.rmtree(folder, ignore_errors=True)
            if newer := next(filter(runs, ("python3.12", "python3.13")), None):
                subprocess.run([newer, "-m", "venv", folder], check=True)
            elif shutil.which("micromamba"):
                create = ["micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge"]
                subprocess.run([*create, "python=3.12", "pip"], check=True)
            else:
                missing("Harbor needs python3.12 on the PATH, or micromamba to install it from conda-forge")
            subprocess.run(
                [python, "-m", "pip", "install", "-q", "--no-compile", f"harbor=={RELEASE}"], check=True
            )
            installed.touch()
    environment = {**os.environ, "HARBOR_TELEMETRY": "0"}
    return lambda lines: subprocess.run(
        [python, "-I", "-c", VALIDATE], input=lines, env=environment, capture_output=True, text=True
    )


def test_exports_of_every_family_validate(validate, play, helper_image, annotator, tmp_path):
    general = folders.make_general_task(tmp_path, helper_image)
    for task in (toys.code_task(), toys.terminal_task("echo 1 >/logs/verifier/reward.txt"), general):
        episode = play(task)
        with keyboard(episode) as keys:
            keys.run("mcp_call ledger list_entries", "mcp_call ledger nothing | cat", "set +o history", "ls")
        tools.create(episode, "new.txt", "文\n")
        workspace.upload(episode, "data.bin", b"\0", overwrite=False)
        if task == general:
            systems.mcp_call(episode, "ledger", "list_entries")
        headless.hand_in(episode, "An answer.")
        headless.end(episode)
    for music in (
        lifecycle.start(music_task(), annotator, Purpose.PRACTICE),
        headless.create(music_task("gK-2"), "model"),
    ):
        headless.hand_in(music, TUNE)
    imported(exported(music), tmp_path, "--no-grade")
    call_command("export", "trajectories", "--output", tmp_path / "all.jsonl", stderr=io.StringIO())

    lines = (tmp_path / "all.jsonl").read_text()
    result = validate(lines)
    assert result.stdout.split() == ["code", "terminal_bench", "general_agent", *["music"] * 3], result.stderr
    assert validate(json.dumps(json.loads(lines.split("\n")[0]) | {"reward": 1})).returncode == 1
