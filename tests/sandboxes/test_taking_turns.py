from dataclasses import replace

import pytest

from apps.sandboxes.box import Limits
from apps.sandboxes.errors import SandboxesFull
from apps.sandboxes.scratch import Cap, scratch
from tests.support.console import Console
from tests.support.team import at_once

LIMITS = Limits(cpus=1, memory_mb=64, disk_mb=10, processes=8)
# Making a folder that exists raises, so a process fails if the other is inside too.
TURNS = """
import os, time
from pathlib import Path
from apps.sandboxes.engine.launches import alone
folder = Path({!r})
(folder / f"ready-{{os.getpid()}}").touch()
while len(list(folder.glob("ready-*"))) < 2:
    time.sleep(0.01)
for _ in range(20):
    with alone("mimo-sandbox-1"):
        (folder / "inside").mkdir()
        time.sleep(0.05)
        (folder / "inside").rmdir()
"""


def take_turns(consoles, folder):
    at_once(lambda console: console.run("shell", "--command", TURNS.format(str(folder))), consoles)


@pytest.mark.full
def test_a_pause_and_a_launch_take_turns_across_one_machines_processes(console, tmp_path):
    take_turns([console, console], tmp_path)


@pytest.mark.full
def test_they_take_turns_across_a_teams_machines(postgres, migrated_database, redis_server, tmp_path):
    shared = {"DATABASE_URL": postgres.new_database(migrated_database), "REDIS_URL": redis_server.url}
    take_turns([Console(tmp_path / name, **shared) for name in ("one", "two")], tmp_path)


def test_a_capped_kind_of_container_is_refused_until_one_has_gone(toy_image, transactional_db):
    cap = Cap("reading", 1, "Too many readers.", wait_seconds=0)
    with scratch(toy_image, LIMITS, start=False, cap=cap):
        with pytest.raises(SandboxesFull, match="Too many readers"), scratch(toy_image, LIMITS, cap=cap):
            pass
        with scratch(toy_image, LIMITS, start=False, cap=replace(cap, purpose="other")) as other:
            assert other.status() == "stopped"
    with scratch(toy_image, LIMITS, start=False, cap=cap) as again:
        assert again.status() == "stopped"
