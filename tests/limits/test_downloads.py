"""Long responses to clients that read slowly or not at all, at a running server."""

import http.client
import re
import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import pytest
import requests

from tests.limits import long_replies
from tests.support.console import Console
from tests.support.needs import eventually

pytestmark = pytest.mark.full

READERS = 4


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("downloads") / "home"
    console = Console(home, DJANGO_SETTINGS_MODULE="mimo_site.settings").migrated()
    console.command = [sys.executable, "-m", long_replies.__name__]
    yield console.serve()
    console.stop()
    assert "Traceback" not in console.log and "Warning" not in console.log


def stalled(server, stack, kind):
    connection = stack.enter_context(
        closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60))
    )
    connection.request("GET", f"/long/{kind}")
    return connection, connection.getresponse()


def held_mb(server):
    return (
        int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) // 1024
    )


def sending(server):
    """How many times the long file is open."""
    count = 0
    for descriptor in Path(f"/proc/{server.process.pid}/fd").iterdir():
        with suppress(OSError):
            count += descriptor.readlink() == server.home / "long"
    return count


@pytest.mark.parametrize("kind", long_replies.KINDS)
def test_stalled_readers_cost_little_memory_and_get_everything_later(server, kind):
    before = held_mb(server)
    with ExitStack() as stack:
        connection, reply = [stalled(server, stack, kind) for _ in range(READERS)][-1]
        assert reply.read() == b"".join(long_replies.blocks())
        assert held_mb(server) - before < long_replies.BLOCKS
        if kind == "whole":
            assert (reply.status, reply.getheader("Content-Type")) == (203, "audio/midi")
            assert reply.getheader("Set-Cookie").startswith("kept=yes")
        connection.request("GET", "/long/file")
        assert len(connection.getresponse().read()) == long_replies.BLOCKS * 2**20
    eventually(lambda: sending(server) == 0, 30)


def test_a_reader_that_stays_stalled_is_cut_off_and_can_tell(server):
    requests.get(f"{server.url}/patience/1").raise_for_status()
    with ExitStack() as stack:
        _, reply = stalled(server, stack, "file")
        eventually(lambda: sending(server) == 0, 30)
        with pytest.raises((ConnectionError, http.client.IncompleteRead)):
            reply.read()
    requests.get(f"{server.url}/patience/300").raise_for_status()
