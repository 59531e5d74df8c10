"""Terminals on an engine that is reached over TLS, with a client certificate."""

import json
import shutil
import subprocess

import docker
import psutil
import pytest
import requests.certs
from django.test import override_settings

from apps.sandboxes.engine import discovery, private
from tests.support import rows, toys
from tests.support.console import Console
from tests.support.needs import eventually, free_port, missing
from tests.support.solver import Solver
from tests.support.team import at_once

pytestmark = pytest.mark.full


def make_certificates(folder):
    """One key signs itself as the authority, and serves both ends."""
    subject = ["-subj", "/CN=engine", "-addext", "subjectAltName=IP:127.0.0.1"]
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "key.pem"]
    command = ["openssl", "req", "-x509", "-days", "2", *key, *subject, "-out", "cert.pem"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    shutil.copy(folder / "cert.pem", folder / "ca.pem")


@pytest.fixture(scope="module")
def server(engine, toy_image, tmp_path_factory):
    if obstacle := private.obstacle():
        missing(obstacle)
    folder, port = tmp_path_factory.mktemp("tls"), free_port()
    make_certificates(folder)
    (folder / "daemon.json").write_text("{}")
    with override_settings(MIMO_ENGINE_DIR=str(folder)):
        run, local = discovery.private_run_folder(), discovery.private_address()
        options = [*private._options(folder, run), f"--host=tcp://127.0.0.1:{port}", "--tlsverify"]
    options += [f"--tlscacert={folder}/ca.pem", f"--tlscert={folder}/cert.pem", f"--tlskey={folder}/key.pem"]
    run.mkdir(parents=True)
    with (folder / "dockerd.log").open("w") as log:
        daemon = subprocess.Popen(["dockerd", *options], stderr=log, env={"PATH": private._search_path()})
    tls = {
        "DOCKER_HOST": f"tcp://127.0.0.1:{port}",
        "DOCKER_TLS_VERIFY": "1",
        "DOCKER_CERT_PATH": str(folder),
        "REQUESTS_CA_BUNDLE": requests.certs.where(),  # which is for other hosts
    }
    console = Console(folder / "home", **tls).migrated()
    try:
        eventually(local.api_version, 120)
        with pytest.raises(docker.errors.DockerException):
            docker.APIClient(f"tcp://127.0.0.1:{port}")
        with local.connect(600) as client:
            list(client.load_image(engine.get_image(toy_image)))
        tasks = [toys.code_row()]
        images = dict.fromkeys(rows.mapping_for(tasks), toy_image)
        console.run("import_tasks", rows.write_dataset(folder, tasks, images))
        yield console.serve()
    finally:
        console.stop()
        daemon.terminate()
        daemon.wait(120)
        subprocess.run(["umount", "--lazy", folder / "data"], capture_output=True)
        for made in (run, folder / "data"):
            shutil.rmtree(made, ignore_errors=True)
    assert "Traceback" not in console.log


@pytest.mark.parametrize("extra", [False, True])
def test_a_terminal_carries_keys_a_resize_a_paste_and_a_flood_at_once(server, extra):
    solver = Solver(server, "solver").start("toy-code")
    tab = solver.terminal(solver.post("terminals/").json()["number"] if extra else 1)
    tab.socket.send(json.dumps({"type": "resize", "cols": 91, "rows": 27}))
    eventually(lambda: tab.ask("$(stty size)") == "27 91")
    text = b"".join(b"%d\n" % n for n in range(1, 200_001))
    tab.socket.send(b"stty -echo; echo $((6 * 7))-go; head -c %d | tee pasted; stty echo\r" % len(text))
    tab.until("42-go\r\n")
    tab.socket.send(text)
    for start in range(1, 200_001, 10_000):
        last = start + 9_999
        assert tab.until(f"\n{last}\r").split() == list(map(str, range(start, last)))
    assert tab.ask("$(seq 200000 | cmp - pasted && echo same)") == "same"
    solver.post("give-up/")


def test_a_terminal_ends_with_its_shell_and_leaves_no_connection(server):
    solver = Solver(server, "solver").start("toy-code")
    assert solver.terminal().ask("$((6 * 7))") == "42"

    def tunnels():
        return len(psutil.Process(server.process.pid).net_connections("unix"))

    before = tunnels()
    tab = solver.terminal(solver.post("terminals/").json()["number"])
    assert tab.ask("$((6 * 7))") == "42"
    assert tunnels() == before + 2
    tab.socket.send(b"exit\r")
    eventually(lambda: solver.get("status/").json()["terminals"] == [1] and tunnels() == before)
    solver.post("give-up/")


def test_a_teams_web_process_reaches_a_workers_engine_with_its_own_certificates(server, team, toy_image):
    worker, (trusted, stranger) = team.workers[0], team.web
    worker.environment |= {name: value for name, value in server.environment.items() if "DOCKER_" in name}
    team.configure(REQUESTS_CA_BUNDLE=requests.certs.where())  # which does not know the engine's authority
    trusted.environment["MIMO_ENGINE_CERTS"] = server.environment["DOCKER_CERT_PATH"]
    team.python("from tests.support import toys; toys.code_task()")
    at_once(lambda start: start(), [worker.work, trusted.serve])
    solver = Solver(trusted, "solver").start("toy-code")

    (engine,) = team.rows("SELECT address FROM sandboxes_engine")
    assert engine.address == server.environment["DOCKER_HOST"].replace("tcp://", "https://")
    assert solver.terminal().ask("$((6 * 7))") == "42"
    assert b"def add" in solver.get("download/", path="calc.py").content
    solver.console = stranger.serve()
    assert "Set MIMO_ENGINE_CERTS" in solver.get("files/").text
    solver.post("give-up/")
