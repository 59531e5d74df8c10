from dataclasses import replace
from pathlib import Path

import pytest

from apps.lab.auditing import catalogue
from apps.sandboxes import local_images
from apps.tasks.models import Exposure

LEAKY = "mimo-console/test-leaky:1"


@pytest.fixture(scope="session")
def leaky_image(toy_image):
    local_images.ensure_built(LEAKY, Path(__file__).with_name("defective"))
    return LEAKY


@pytest.fixture
def cheats(monkeypatch):
    """Keep only the named cheats of a family. Each costs two containers on every task."""

    def keep(family, *names):
        plan = catalogue.PLANS[family]
        kept = tuple(probe for probe in plan.cheats if probe.name in names)
        monkeypatch.setitem(catalogue.PLANS, family, replace(plan, cheats=kept))

    return keep


@pytest.fixture
def opened(client, lead):
    """The lead, signed in, opens a task in the lab."""
    client.force_login(lead)

    def open_task(task):
        client.post("/lab/open/", {"task": task.pk})
        assert Exposure.objects.filter(task=task).exists()
        return task

    return open_task
