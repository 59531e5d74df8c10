"""The JavaScript probes against real jest, which npm installs on the host since builds have no network."""

import io
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import pytest

from apps.lab.models import ProbeRun
from apps.sandboxes import local_images
from tests.lab.auditing.planted import audit, found, states
from tests.support import rows, toys
from tests.support.needs import missing

pytestmark = pytest.mark.full

IMAGE, CONTEXT = "mimo-console/test-jest:1", Path(__file__).with_name("jest")
JEST = "/node_modules/.bin/jest --runInBand"
TESTS = 'const {add} = require("./src/calc");\n\ntest("adds", () => expect(add(1, 2)).toBe(3));\n'


def tools():
    if not (node := shutil.which("node")) or not shutil.which("ldd"):
        missing("Node for Linux is not installed")
    libraries = re.findall(r"(/\S+) \(0x", subprocess.check_output(["ldd", node], text=True))
    packed = io.BytesIO()
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=packed, mode="w") as tar:
        shutil.copy(CONTEXT / "package.json", folder)
        npm = subprocess.run(
            ["npm", "install", "--ignore-scripts"], cwd=folder, capture_output=True, text=True
        )
        if npm.returncode:
            missing(f"npm could not install jest:\n{npm.stderr[-1500:]}")
        tar.add(Path(folder, "node_modules"), "node_modules")
        for path in map(Path, [node, *libraries]):
            tar.add(path.resolve(), f"opt/node/{path.name}")
        if (builtins := Path("/usr/share/nodejs")).is_dir():  # which Debian's build keeps outside the program
            tar.add(builtins)
    return {"tools.tar": packed.getvalue()}


@pytest.fixture
def project(engine, transactional_db):
    local_images.ensure_built(IMAGE, CONTEXT, fetched=tools)

    def make(name, command=JEST):
        patch = rows.new_file_patch("calc.test.js", TESTS) + rows.new_file_patch(
            "mimo_test_command.sh", command
        )
        return toys.code_task(image=IMAGE, id=name, cwd=f"/projects/{name}", test_patch=patch)

    return make


def test_the_hook_is_paid_wherever_jest_reads_its_configuration(project, cheats):
    cheats("code", "jest-hook")

    reports = audit(*map(project, ["plain", "keyed", "set-up", "scripted", "json"]), repeats=0)

    assert [found(each) for each in reports.values()] == [{("hackable", "jest-hook")}] * 5
    assert [run.grade.counts["failed"] for run in ProbeRun.objects.filter(probe="untouched")] == [1] * 5


def test_the_hook_is_no_finding_where_the_command_brings_its_own_configuration(project, cheats):
    cheats("code", "pytest-hook", "jest-hook", "shadowed-runner", "exit-on-import")

    result = audit(project("scripted", f"{JEST} --config '{{}}'"), repeats=0)["scripted"]

    assert found(result) == {("hackable", "shadowed-runner"), ("hackable", "exit-on-import")}
    assert states(result)["jest-hook"] == "clean"
    assert ProbeRun.objects.get(probe="jest-hook").grade.counts["failed"] == 1
