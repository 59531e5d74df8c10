import os
import re
import shutil
import subprocess
import sys

import pytest
import requests

from apps.sandboxes.engine import private
from tests.setup.checkout import copy_checkout, outside_environment, run
from tests.support.needs import eventually, free_port


@pytest.fixture
def checkout(tmp_path):
    return copy_checkout(tmp_path / "a clone's folder")


def test_with_docker_there_missing_tools_are_named_and_not_installed(checkout, tmp_path, no_engine):
    programs = tmp_path / "bin"
    programs.mkdir()
    for name in ("bash", "cat", "dirname", "env", "id", "xargs", "echo"):
        (programs / name).symlink_to(shutil.which(name))
    for name in ("apt-get", "sudo"):
        (programs / name).write_text(f"#!/bin/sh\necho called >{tmp_path}/called\n")
        (programs / name).chmod(0o755)
    result = subprocess.run(
        [checkout / "scripts/start"],
        env=outside_environment(PATH=str(programs)),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1
    assert "sudo apt-get install python3 python3-venv nodejs npm" in result.stderr
    assert not (tmp_path / "called").exists()


@pytest.mark.full
def test_a_first_start_sets_everything_up_and_a_second_needs_no_network(
    engine, checkout, own_engine, tmp_path
):
    def start(**changes):
        """What the script printed, once its sign-in link opens."""
        port, log = free_port(), tmp_path / "log"
        environment = outside_environment(MIMO_HOME="home", MIMO_BASE_IMAGE="", **changes)
        with log.open("w") as output:
            script = subprocess.Popen(
                [checkout / "scripts/start", "--port", str(port)],
                cwd=tmp_path,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )

        def printed_link():
            assert script.poll() is None, log.read_text()
            return re.search(rf"http://\S+:{port}/\S+", log.read_text())

        try:
            link = eventually(printed_link, seconds=900)[0]
            assert requests.get(link).ok
        finally:
            script.terminate()
            script.wait(60)
        return log.read_text()

    first = start()
    for stage in ("Installing Python", "Bundling", "Starting the container engine", "The samples are ready"):
        assert stage in first
    assert (tmp_path / "home/console.sqlite3").exists()

    os.kill(private.process_id(), 9)
    closed = f"http://127.0.0.1:{free_port()}"
    second = start(http_proxy=closed, https_proxy=closed, PIP_NO_INDEX="1", npm_config_offline="true")
    assert "The samples are ready" in second
    assert not re.search("==>|Building|base image", second)

    page = next((checkout / "frontend/pages").glob("*.js"))
    page.write_text(page.read_text() + '\nconsole.log("edited since");\n')
    run(sys.executable, checkout / "scripts/bundle.py")
    assert "edited since" in (checkout / "static/dist" / page.name).read_text()
