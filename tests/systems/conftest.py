from contextlib import ExitStack, contextmanager
from dataclasses import asdict

import pytest
from django.db import transaction
from django.utils import timezone

from apps.jobs.progress import silent
from apps.sandboxes import names, systems
from apps.sandboxes.box import Limits
from apps.sandboxes.engine.containers import Container
from apps.sandboxes.models import Sandbox
from apps.sandboxes.shell import script
from apps.tasks import folders
from tests.support.folders import SYSTEMS, make_general_task

LIMITS = Limits(cpus=2, memory_mb=512, disk_mb=500, processes=128)

ODDITIES = '''\
from __future__ import annotations

import os
import sqlite3
import sys
import time
from os.path import join
from pathlib import Path

type Amount = float  # Python 3.12
ROOT = Path(__file__).resolve().parent.parent
KEPT = sqlite3.connect(ROOT / "system/calendar/state.db")


def typed(plain, tested, either, flag=False, ratio=0.5, note: str = None, ids: Optional[list[int]] = None):
    """

    Show what arrived.
    This line is no part of the description.

    Args:
        plain: Anything.
    """
    if isinstance(tested, bool) or not isinstance(tested, int) or not isinstance(either, (str, list)):
        raise ValueError("类型不对")
    return {"plain": plain, "tested": tested, "either": either, "note": note}


def echo(value):
    return value


def rows(count: int, width: int = 1) -> list[dict]:
    return [{"text": "字" * width} for _ in range(count)]


def page(width: int) -> Dict[str, Any]:
    return {"text": "字" * width}


def odd_values():
    return {"ratio": float("nan"), "path": ROOT, "pair": (1, 2), 7: None}


def read_note():
    return (ROOT / "workspace/notes.txt").read_text()


def mark(then: str = "", commit: bool = True):
    KEPT.execute("INSERT INTO marks VALUES (1)")
    if commit:
        KEPT.commit()
    {"": int, "exit": sys.exit, "die": lambda: os._exit(1), "hang": lambda: time.sleep(600)}[then]()
    return marks()


def marks():
    return KEPT.execute("SELECT count(*) FROM marks").fetchone()[0]


def _private():
    pass
'''
BOTH = {**SYSTEMS, "calendar": (ODDITIES, "CREATE TABLE marks (n);")}


@contextmanager
def sandbox_of(folder, image, modules):
    task = make_general_task(folder, image, systems=modules)
    sandbox = Sandbox(cwd="/work/workspace", allowance=asdict(LIMITS), folder=folders.obtain(task))
    try:
        yield sandbox
    finally:
        Container(sandbox.container).remove()
        Container(sandbox.systems_container).remove()


@pytest.fixture
def make_sandbox(helper_image, db, tmp_path):
    with ExitStack() as stack:
        yield lambda modules=BOTH: stack.enter_context(sandbox_of(tmp_path, helper_image, modules))


@pytest.fixture(scope="package")
def sandbox(helper_image, django_db_setup, django_db_blocker, tmp_path_factory):
    """Running systems with a solver's container on their loopback. No row outlives the set-up."""
    with ExitStack() as stack:
        with django_db_blocker.unblock(), transaction.atomic():
            made = stack.enter_context(sandbox_of(tmp_path_factory.mktemp("systems"), helper_image, BOTH))
            systems.start(made, silent)
            made.first_started_at = timezone.now()
            solver, network = Container(made.container), f"container:{made.systems_container}"
            solver.create(helper_image, script("idle"), LIMITS, names.labels("sandbox"), network=network)
            transaction.set_rollback(True)
        solver.replace_folder("/opt/mimo-console", systems.client_files(made.folder.ports))
        solver.start()
        yield made


def last_number(sandbox):
    return systems.call(sandbox, "calendar", "marks", {})["number"]
