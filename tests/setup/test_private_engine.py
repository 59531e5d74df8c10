import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from apps.sandboxes.engine import connection, discovery, private
from apps.sandboxes.errors import NoEngine
from tests.support.console import Console
from tests.support.needs import eventually
from tests.support.private_engine import kill_engine

START = "from apps.sandboxes.engine import private as p; p.ensure_running(create=True); print(p.process_id())"


def test_an_engine_that_was_never_set_up_is_not_created_unasked(own_engine):
    with pytest.raises(NoEngine, match="mimo-console setup"):
        private.ensure_running(create=False)
    assert not own_engine.exists()


@pytest.mark.full
def test_a_process_that_found_no_engine_uses_one_that_comes_up_later(own_engine, tmp_path):
    assert "No container engine answers" in connection.problem()
    with pytest.raises(NoEngine), connection.engine():
        pass
    Console(tmp_path / "home").run("shell", "-c", START)
    eventually(lambda: connection.problem() == "")
    with connection.engine() as client:
        assert client.info()["DockerRootDir"] == str(own_engine / "data")


@pytest.mark.full
def test_installations_that_start_at_once_share_one_engine_that_outlives_them(own_engine, tmp_path):
    consoles = [Console(tmp_path / name, OPENAI_API_KEY="sk-kept-out") for name in "ab"]
    with ThreadPoolExecutor() as pool:
        started = set(pool.map(lambda console: console.run("shell", "-v0", "-c", START).stdout, consoles))
    assert started == {f"{private.process_id()}\n"}
    daemon = psutil.Process(private.process_id())
    assert os.getsid(daemon.pid) == daemon.pid
    assert "OPENAI_API_KEY" not in daemon.environ()


def test_a_killed_engine_starts_again_though_its_pid_files_name_a_live_process(own_engine):
    private.ensure_running(create=True)
    with connection.engine() as client:
        client.create_volume("kept")
    kill_engine()
    with pytest.raises(NoEngine), connection.engine() as client:
        client.ping()
    assert connection.problem()
    pid_files = list(discovery.private_run_folder().rglob("*.pid"))
    assert pid_files
    for pid_file in pid_files:
        pid_file.write_text(str(os.getpid()))

    assert private.stop() is False
    private.ensure_running(create=False)
    with connection.engine() as client:
        assert client.inspect_volume("kept")["Name"] == "kept"


def test_a_folder_may_have_a_long_name_with_spaces(own_engine, settings):
    settings.MIMO_ENGINE_DIR = str(own_engine / ("很长 long " * 12) / "engine")
    try:
        private.ensure_running(create=True)
        assert connection.problem() == ""
    finally:
        private.stop()
        shutil.rmtree(discovery.private_run_folder())


def test_an_engine_that_cannot_start_says_why(own_engine):
    own_engine.mkdir()
    (own_engine / "daemon.json").write_text('{"no-such-option": true}')
    with pytest.raises(NoEngine, match=r"did not start.*no-such-option.*dockerd\.log"):
        private.ensure_running(create=True)


def test_no_other_engine_is_started_when_docker_host_does_not_answer(own_engine, no_engine):
    with pytest.raises(NoEngine, match=f"DOCKER_HOST .{no_engine}"):
        private.ensure_running(create=True)
    assert not own_engine.exists()


def test_somebody_who_is_not_root_is_told_to_start_docker(own_engine, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(NoEngine, match="sudo service docker start"):
        private.ensure_running(create=True)
