from concurrent.futures import ThreadPoolExecutor

import pytest
from django.utils import timezone

from apps.jobs.progress import silent
from apps.sandboxes import names, systems
from apps.sandboxes.engine.containers import Container
from apps.sandboxes.errors import NotRunning, SandboxError
from apps.sandboxes.systems import calls, channel, starting
from tests.support.needs import eventually
from tests.systems.conftest import LIMITS

BROKEN = {
    "syntax": ("def tool():\n    return secret_word +\n", "syntax.py has a syntax error at line 2"),
    "package": ("import no_such_package\n", "its module needs the package no_such_package"),
    "leaves": ("import sys\nsys.exit('secret_word')\n", "its module called sys.exit at line 2"),
    "raises": ("\n\n{}['secret_word']\n", "its module raised KeyError at line 3"),
    "empty": ("from os.path import join\ndef _tool(): ...\n", "its module defines no tools"),
    "dies": ("import os\nos._exit(1)\n", "its module ended the process"),
    "waits": ("import time\ntime.sleep(600)\n", "its module was still being imported after 2 seconds"),
}


def test_each_module_that_cannot_load_is_named_with_its_cause(make_sandbox, monkeypatch):
    monkeypatch.setattr(starting, "LOAD_SECONDS", 2)
    sandbox = make_sandbox({name: (source, "CREATE TABLE t (n);") for name, (source, _) in BROKEN.items()})
    sandbox.folder.ports["absent"] = 39200
    with pytest.raises(SandboxError) as raised:
        systems.start(sandbox, silent)
    for name, (_, cause) in {**BROKEN, "absent": ("", "the task's folder has no tools/absent.py")}.items():
        assert f"The system {name} could not start: {cause}" in str(raised.value)
    assert "secret_word" not in str(raised.value)


def test_databases_numbers_and_keys_outlive_the_container_stopping(make_sandbox, helper_image):
    sandbox = make_sandbox()
    container = Container(sandbox.systems_container)
    container.create(helper_image, ["false"], LIMITS, names.labels("sandbox"))  # an interrupted creation
    assert list(systems.logged_calls(sandbox, 0)) == []
    systems.start(sandbox, silent)
    sandbox.first_started_at = timezone.now()
    first = systems.call(sandbox, "calendar", "mark", {}, key="once")
    assert (first["number"], first["result"]) == (1, 1)

    container.pause()
    assert list(systems.logged_calls(sandbox, 0)) == [first]
    systems.start(sandbox, silent)
    assert container.run(["bash", "-c", f"""printf '{{"number": 2, "cut' >> {calls.LOG}"""]).ok
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(systems.calls_after, sandbox, 1, 300)
        container.pause()
        container.stop()
        assert isinstance(waiting.exception(), NotRunning)
    assert list(systems.logged_calls(sandbox, 0)) == [first]
    with pytest.raises(NotRunning):
        systems.call(sandbox, "calendar", "mark", {})

    systems.start(sandbox, silent)
    assert systems.call(sandbox, "calendar", "mark", {}, key="once") == first
    second = systems.call(sandbox, "calendar", "mark", {})
    assert (second["number"], second["result"]) == (2, 2)
    assert list(systems.logged_calls(sandbox, 1)) == [second]

    container.remove()
    with pytest.raises(SandboxError, match="databases are gone"):
        systems.start(sandbox, silent)
    assert container.status() == "missing"


def test_the_host_comes_back_from_a_tool_that_dies_or_hangs(make_sandbox, monkeypatch):
    monkeypatch.setattr(calls, "CALL_SECONDS", 2)
    sandbox = make_sandbox()
    systems.start(sandbox, silent)
    died = systems.call(sandbox, "calendar", "mark", {"then": "die"})
    assert (died["number"], died["is_error"]) == (1, True)
    assert "may or may not have taken effect" in died["result"]
    hung = systems.call(sandbox, "calendar", "mark", {"then": "hang", "commit": False})
    assert (hung["is_error"], hung["result"]) == (True, "The tool mark was stopped after 2 seconds.")
    after = systems.call(sandbox, "calendar", "marks", {})
    assert (after["number"], after["result"]) == (3, 1)  # the first ran once, and the second was undone


def test_the_log_is_bounded_and_idle_relays_end(make_sandbox, monkeypatch):
    monkeypatch.setattr(calls, "LOG_WHOLE_BYTES", 1000)
    monkeypatch.setattr(calls, "MOST_CALLS", 2)
    monkeypatch.setattr(channel, "pool", channel._Pool())
    sandbox = make_sandbox()
    monkeypatch.setattr(channel, "IDLE_SECONDS", 1)
    systems.start(sandbox, silent)
    value = "x" * 2000
    assert [systems.call(sandbox, "calendar", "echo", {"value": value})["result"] for _ in "12"] == [
        value
    ] * 2
    whole, abridged = systems.calls_after(sandbox, 0)
    assert (whole["result"], whole["truncated"]) == (value, False)
    assert (len(abridged["result"]["_preview"]), abridged["truncated"]) == (500, True)
    with pytest.raises(SandboxError, match="has made 2 calls"):
        systems.call(sandbox, "calendar", "marks", {})
    relays = ["pgrep", "--full", "relay.py"]
    eventually(lambda: Container(sandbox.systems_container).run(relays).exit_code == 1)
