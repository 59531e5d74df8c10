import os
import socket
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def missing(what):
    """Skip for want of something outside the project. In CI that is a failure."""
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(what, pytrace=False)
    pytest.skip(what)


def shared(path):
    """A file or folder of other people's samples, which are kept beside the checkout."""
    found = ROOT.parent / "shared" / path
    if not found.exists():
        missing(f"../shared/{path} is absent")
    return found


def eventually(check, seconds=60):
    """Return the first true value of `check()`. The limit only stops a hang; it measures nothing."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
