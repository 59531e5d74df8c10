"""The console behind Caddy, with the shipped Caddyfile and a certificate from its own authority."""

import hashlib
import os
import shutil
import ssl
import subprocess
from contextlib import contextmanager

import pytest
import requests
from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.ors.protocol import Caller
from tests.support import rows, toys
from tests.support.console import Console
from tests.support.needs import ROOT, eventually, free_port, missing
from tests.support.solver import Solver, Tab

pytestmark = pytest.mark.full

ON_LOOPBACK = """{
    admin off
    auto_https disable_redirects
    default_bind 127.0.0.1
    local_certs
    skip_install_trust
}
"""


def answers(url):
    try:
        return requests.get(f"{url}/healthz", timeout=10).ok
    except OSError:  # also while the authority's certificate is not yet written
        return False


@contextmanager
def caddy(folder, site, **variables):
    program = shutil.which("caddy") or missing("Caddy is not installed")
    (folder / "Caddyfile").write_text(ON_LOOPBACK + site)
    environment = {"XDG_DATA_HOME": folder, "XDG_CONFIG_HOME": folder, **variables}
    with (folder / "caddy.log").open("a") as log, pytest.MonkeyPatch.context() as patch:
        patch.setenv("REQUESTS_CA_BUNDLE", str(folder / "caddy/pki/authorities/local/root.crt"))
        process = subprocess.Popen([program, "run"], cwd=folder, env=environment, stderr=log)
        try:
            eventually(lambda: answers(variables["MIMO_URL"]))
            yield
        finally:
            process.kill()
            process.wait(60)


def behind_a_proxy(folder):
    url = f"https://localhost:{free_port()}"
    authority = folder / "caddy/pki/authorities/local/root.crt"
    return Console(folder / "home", MIMO_URL=url, REQUESTS_CA_BUNDLE=str(authority)).migrated(), url


@pytest.fixture(scope="module")
def server(toy_image, tmp_path_factory):
    folder = tmp_path_factory.mktemp("proxy")
    console, url = behind_a_proxy(folder)
    tasks = [toys.code_row()]
    images = dict.fromkeys(rows.mapping_for(tasks), toy_image)
    console.run("import_tasks", rows.write_dataset(folder, tasks, images))
    console.serve()
    console.url = url
    shipped = (ROOT / "deploy/Caddyfile").read_text()
    # Nothing listens at the first address, as when one web process is down.
    addresses = f"127.0.0.1:{free_port()} 127.0.0.1:{console.port}"
    try:
        with caddy(folder, shipped, MIMO_URL=url, MIMO_WEB_ADDRESSES=addresses):
            yield console
    finally:
        console.stop()
    assert "Traceback" not in console.log


@pytest.fixture(scope="module")
def solver(server):
    solver = Solver(server, "solver")
    solver.http.headers["Origin"] = server.url
    yield solver.start("toy-code")
    solver.post("give-up/")


def address_finding(console):
    return console.findings()["address"]


def test_printed_links_have_the_public_address(server):
    assert f"MiMo Console is at {server.url}/" in server.log
    assert server.run("sign_in_link").stdout.startswith(f"{server.url}/")
    assert address_finding(server)["status"] == "ok"


def test_cookies_are_secure_and_browsers_are_told_to_keep_to_tls(solver):
    assert {cookie.name: cookie.secure for cookie in solver.http.cookies} == {
        "mimo_session": True,
        "mimo_csrf": True,
        "mimo_browser": True,
    }
    headers = solver.get("").headers
    assert headers["Strict-Transport-Security"].startswith("max-age=31536000")
    assert headers["X-Frame-Options"] == "DENY"


def test_plain_http_is_sent_to_the_public_address(server):
    reply = requests.get(f"http://127.0.0.1:{server.port}/tasks/?q=a", allow_redirects=False, timeout=60)
    assert (reply.status_code, reply.headers["Location"]) == (301, f"{server.url}/tasks/?q=a")


def test_a_post_from_another_origin_is_refused(server, solver):
    reply = solver.http.post(f"{server.url}{solver.episode}give-up/", headers={"Origin": "https://localhost"})
    assert reply.status_code == 403


def test_a_large_upload_arrives_whole_as_the_terminal_shows(server, solver):
    content = os.urandom(90 * 2**20)
    reply = solver.http.post(f"{server.url}{solver.episode}upload/", files={"file": ("large", content)})
    assert reply.status_code == 200, reply.text
    with connect(
        f"{server.url.replace('https', 'wss')}/ws{solver.episode}terminals/1/",
        ssl=ssl.create_default_context(cafile=os.environ["REQUESTS_CA_BUNDLE"]),
        origin=server.url,
        additional_headers={"Cookie": solver.cookie},
        proxy=None,
        open_timeout=60,
    ) as socket:
        assert Tab(socket).ask("$(sha256sum large)").split()[0] == hashlib.sha256(content).hexdigest()


def test_an_event_stream_is_passed_on_before_it_ends(server):
    caller = Caller(server.url, server.run("token", "model").stdout.strip()).start("MimoCode", "toy-code")
    assert caller.text("bash", command="echo $((6 * 7))").startswith("42\n")
    # A proxy that held the stream back would outlast the caller's patience.
    assert next(caller.stream(name="bash", input={"command": "sleep 500"}))[0] == "task_id"
    caller.response.close()


def test_a_browser_signs_in_and_types_in_the_terminal(server, solver, browser):
    page = browser.new_context(ignore_https_errors=True).new_page()
    page.goto(server.link("solver"))
    page.goto(server.url + solver.episode)
    terminal = page.locator(".xterm").first
    expect(page.get_by_text("Connected", exact=True)).to_be_visible()
    terminal.click()
    page.keyboard.type("touch typed-$((6 * 7))\n")
    eventually(lambda: solver.get("download/", path="typed-42").ok)


def test_doctor_finds_a_proxy_that_does_not_say_that_it_used_tls(tmp_path):
    console, url = behind_a_proxy(tmp_path)
    site = f"{url} {{\nreverse_proxy 127.0.0.1:{console.port} {{\nheader_up -X-Forwarded-Proto\n}}\n}}\n"
    try:
        console.serve()
        with caddy(tmp_path, site, MIMO_URL=url):
            assert "X-Forwarded-Proto" in address_finding(console)["remedy"]
    finally:
        console.stop()
