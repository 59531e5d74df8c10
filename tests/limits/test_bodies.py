"""Long request bodies and socket messages, at a running server."""

import http.client
import json
import re
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed

from apps.sandboxes.box import MIB
from tests.support.console import Console
from tests.support.disks import small_file_system
from tests.support.needs import eventually
from tests.support.solver import Solver

UPLOAD = "/episodes/00000000-0000-0000-0000-000000000000/upload/"
MUSIC = "from tests.support.answers import music_task; print(music_task().pk)"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    console = Console(tmp_path_factory.mktemp("bodies") / "home").migrated().serve()
    yield console
    console.stop()
    assert "intake.py" not in console.log


@pytest.fixture(scope="module")
def chief(server):
    return Solver(server, "chief", "lead")


@contextmanager
def announced(server, path, **headers):
    """A connection on which only the headers have been sent."""
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        connection.putrequest("POST", path)
        for name, value in headers.items():
            connection.putheader(name.replace("_", "-"), value)
        connection.endheaders()
        yield connection


def peak_mb(server):
    return (
        int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) // 1024
    )


def form(name, parts):
    """A chunked upload of one file."""
    head = f'--edge\r\nContent-Disposition: form-data; name="files"; filename="{name}"\r\n\r\n'.encode()
    body = (part for each in ([head], parts, [b"\r\n--edge--\r\n"]) for part in each)
    return {"data": body, "headers": {"Content-Type": "multipart/form-data; boundary=edge"}}


def sparse(path, size):
    with path.open("wb") as file:
        file.truncate(size)
    return path


@pytest.mark.parametrize(
    ("path", "size", "limit"),
    [
        ("/batches/new/", 16 * MIB + 1, "A request holds at most 16 MB"),
        ("/no/such/page?x=1", 10**15, "A request holds at most 16 MB"),
        ("/MimoCode/call", 8 * MIB + 1, "A request holds at most 8 MB"),
        (UPLOAD, 101 * MIB + 1, "An upload can be at most 100 MB"),
        ("/submissions/import/", 1001 * MIB + 1, "one import hold at most 1,000 MB"),
        ("/trajectories/import/", 1001 * MIB + 1, "one import hold at most 1,000 MB"),
        ("/trajectories/import/", MIB + 1, "without a sign-in or a valid token a request holds at most 1 MB"),
    ],
)
def test_a_long_body_is_refused_before_any_of_it_is_sent(server, path, size, limit):
    with announced(server, path, Content_Length=size, Cookie="mimo_session=x", X_API_Key="x") as connection:
        reply = connection.getresponse()
        body = json.load(reply)
    assert reply.status == 413 and limit in body["error"] and body["detail"] == body["error"]


def test_a_client_that_asks_first_is_not_told_to_go_on(server):
    with announced(server, "/", Content_Length=17 * MIB, Expect="100-continue") as connection:
        reply = connection.sock.recv(MIB)
    assert reply.startswith(b"HTTP/1.1 413 ") and reply.endswith(b"}")


@pytest.mark.parametrize(("signed_in", "megabytes"), [(True, 16), (False, 1)])
def test_a_chunked_body_is_refused_as_it_passes_the_limit(server, chief, signed_in, megabytes):
    cookie = chief.cookie if signed_in else ""
    with announced(server, "/batches/new/", Transfer_Encoding="chunked", Cookie=cookie) as connection:
        connection.send(b"%x\r\n" % 2**40 + bytes(megabytes * MIB + 1))
        reply = connection.getresponse()
        assert reply.status == 413 and f"at most {megabytes} MB" in json.load(reply)["error"]


def test_a_client_that_reads_only_after_sending_gets_the_refusal(chief, server):
    reply = chief.http.post(f"{server.url}/batches/new/", bytes(40 * MIB), headers={"Accept": "text/html"})
    assert reply.status_code == 413 and "<p>A request holds at most 16 MB." in reply.text


def test_a_token_may_send_up_to_the_limit_and_every_byte_arrives(server):
    headers = {"X-API-Key": server.run("token", "model").stdout.strip()}
    for size in (MIB, 2 * MIB + 1, 8 * MIB):
        body = b'{"split":' + b'"nowhere"}'.rjust(size - 9)
        reply = requests.post(f"{server.url}/MimoCode/tasks", body, headers=headers, timeout=60)
        assert "nowhere" in reply.json()["detail"]


@pytest.mark.parametrize(
    ("sent", "limit"),
    [
        ({"files": [("files", ("a.json", b"{}"))] * 101}, "at most 100 files"),
        ({"data": {"task": ["a"] * 1001}}, "at most 1,000 fields"),
        ({"data": {"task": "a" * (16 * MIB + 1)}, "files": {"files": b""}}, "text holds at most 16 MB"),
    ],
)
def test_the_limits_of_a_form_are_named(server, chief, sent, limit):
    reply = chief.http.post(f"{server.url}/trajectories/import/", **sent)
    assert reply.status_code == 413 and limit in reply.json()["error"]


@pytest.mark.full
def test_memory_stays_flat_under_a_body_that_is_refused_and_one_that_is_kept(server, chief):
    address = f"{server.url}/trajectories/import/"
    assert chief.http.post(address, **form("first.zip", [b"x"])).history
    before = peak_mb(server)
    assert requests.post(address, **form("a.zip", [bytes(MIB)] * 300), timeout=120).status_code == 413
    assert chief.http.post(address, **form("a.zip", [bytes(MIB)] * 300)).history
    assert peak_mb(server) - before < 50
    assert 300 * MIB in [file.stat().st_size for file in (server.home / "files/trajectories").iterdir()]


@pytest.mark.full
def test_an_abandoned_upload_leaves_no_file_open(server, chief):
    def spooled():
        links = Path(f"/proc/{server.process.pid}/fd").iterdir()
        return any(link.exists() and link.stat().st_size > 20 * MIB for link in links)

    with announced(server, UPLOAD, Content_Length=90 * MIB, Cookie=chief.cookie) as connection:
        connection.send(bytes(30 * MIB))
        eventually(spooled)
    eventually(lambda: not spooled())


@pytest.mark.full
def test_a_body_for_which_there_is_no_room_is_refused_and_the_next_is_taken(console, tmp_path):
    with small_file_system(tmp_path / "spool", 8) as spool:
        console.environment["TMPDIR"] = str(spool)
        person, address = Solver(console.serve(), "chief", "lead"), f"{console.url}/trajectories/import/"
        for megabytes in (20, 6):  # too much to receive, and too much to hand on
            reply = person.http.post(address, **form("a.zip", [bytes(MIB)] * megabytes))
            assert reply.status_code == 507 and "no room" in reply.json()["error"]
        assert person.http.post(address, **form("a.zip", [bytes(MIB)] * 3)).history


@pytest.mark.full
def test_a_long_socket_message_closes_only_that_socket(server, chief):
    chief.start(server.run("shell", "--no-imports", "--command", MUSIC).stdout.strip())
    with chief.socket() as link, pytest.raises(ConnectionClosed):
        link.send("x" * (8 * MIB + 1))
        while True:
            link.recv(60)
    assert chief.get("status/").json()["state"] == "active"


@pytest.mark.full
def test_a_browser_shows_the_refusal_and_keeps_what_was_typed(server, page, tmp_path):
    page.goto(server.link("browsing", "lead"))
    page.goto(f"{server.url}/trajectories/import/")
    page.fill("#task", "typed")
    page.set_input_files("#files", sparse(tmp_path / "job.zip", 1000 * MIB + 1))
    page.locator("form.card button").click()
    expect(page.get_by_role("alert")).to_contain_text("at most 1,000 MB")
    expect(page.locator("#task")).to_have_value("typed")

    page.evaluate("htmx.ajax('POST', '/batches/new/', { values: { ids: 'x'.repeat(17 * 2 ** 20) } })")
    expect(page.get_by_role("alert")).to_contain_text("at most 16 MB")

    page.context.clear_cookies()
    page.set_input_files("#files", sparse(tmp_path / "job.zip", 200 * MIB))
    page.locator("form.card button").click()
    expect(page.get_by_role("main")).to_contain_text("You are signed out")
