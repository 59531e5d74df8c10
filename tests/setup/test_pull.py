import os
import secrets
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import docker.errors
import pytest

from apps.jobs.errors import Cancelled
from apps.jobs.progress import silent
from apps.sandboxes.engine import private
from apps.sandboxes.engine import pull as pulling
from apps.sandboxes.engine.build import describe
from apps.sandboxes.engine.pull import Transfer, pull
from apps.sandboxes.engine.pull_errors import explained
from apps.sandboxes.errors import NoEngine, SandboxError
from tests.setup.conftest import private_engine_in
from tests.setup.registry import Front, layer_of
from tests.support.needs import eventually, free_port, missing

MB = 10**6


@pytest.fixture
def name(engine):
    """A repository's name that no other test uses."""
    name = f"pulled-{secrets.token_hex(4)}"
    yield name
    for image in engine.images():
        if name in str(image["RepoTags"]) + str(image["RepoDigests"]):
            with suppress(docker.errors.NotFound):
                engine.remove_image(image["Id"], force=True)


@pytest.fixture
def front(registry):
    with Front(registry) as front:
        yield front


@pytest.fixture
def small_disk(tmp_path, settings, monkeypatch):
    """A running engine that has 60 MB for its images."""
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=60m", "tmpfs", disk]).returncode:
        missing("a small file system cannot be mounted")
    try:
        with private_engine_in(disk / "engine", settings, monkeypatch):
            settings.MIMO_SPARE_DISK_MB = 1
            private.ensure_running(create=True)
            yield disk
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def noise(size):
    return layer_of(os.urandom(size))


def test_a_pull_reports_bytes_downloaded_and_then_unpacked(registry, name):
    registry.push(name, noise(8 * MB))
    reports = []
    pull(f"{registry.host}/{name}:1", lambda *report: reports.append(report))

    assert describe(f"{registry.host}/{name}:1")["Architecture"] == "amd64"
    downloading = [report[1:] for report in reports if report[0] == "Downloading the image"]
    assert downloading == sorted(downloading)
    size = downloading[0][1]
    assert size == pytest.approx(8 * MB, rel=0.01)
    assert reports[-1] == ("Unpacking the image", size, size, "bytes")


def test_an_image_is_pulled_by_digest_after_its_tag_has_moved(registry, name):
    reference = f"{registry.host}/{name}@{registry.push(name, noise(100))['digest']}"
    registry.push(name, noise(100))
    pull(reference, silent)
    assert describe(reference)["RepoDigests"] == [reference]


def test_amd64_is_chosen_from_several_platforms(registry, name):
    registry.push_index(name, ["arm64", "amd64"])
    pull(f"{registry.host}/{name}:1", silent)
    assert describe(f"{registry.host}/{name}:1")["Architecture"] == "amd64"


@pytest.mark.parametrize("indexed", [True, False])
def test_an_image_for_another_platform_is_refused_and_not_kept(registry, name, indexed):
    if indexed:
        registry.push_index(name, ["arm64"])
    else:
        registry.push(name, noise(100), architecture="arm64")
    with pytest.raises(SandboxError, match="not published for linux/amd64"):
        pull(f"{registry.host}/{name}:1", silent)
    assert describe(f"{registry.host}/{name}:1") is None


@pytest.mark.parametrize("version", [":gone", ":denied-429", "@sha256:" + "0" * 64])
def test_a_tag_that_is_gone_upstream_is_named(registry, name, version):
    registry.push(name, noise(100))
    with pytest.raises(SandboxError, match=f"no longer has {registry.host}/{name}{version}"):
        pull(f"{registry.host}/{name}{version}", silent)


@pytest.mark.parametrize(
    ("refusal", "message"),
    [
        ((429, "TOOMANYREQUESTS"), "rate limit"),
        ((403, "DENIED"), "denied access"),
        ((401, "UNAUTHORIZED"), "denied access"),
        ((503, "UNAVAILABLE"), "out of order"),
    ],
)
def test_a_refusal_by_the_registry_names_its_cause(front, name, refusal, message):
    front.refusal = refusal
    with pytest.raises(SandboxError, match=message):
        pull(f"{front.host}/{name}:1", silent)


def test_a_registry_that_cannot_be_reached_is_named_as_such(name):
    with pytest.raises(SandboxError, match="could not be reached"):
        pull(f"127.0.0.1:{free_port()}/{name}:1", silent)


@pytest.mark.parametrize("path", ["Upper:1", "two words", "name@sha256:abc"])
def test_a_malformed_reference_is_named_as_such(engine, registry, path):
    with pytest.raises(SandboxError, match="not a valid image name"):
        pull(f"{registry.host}/{path}", silent)


def test_cancelling_ends_the_download_and_a_later_pull_works(registry, front, name):
    registry.push(name, noise(4 * MB))
    reference = f"{front.host}/{name}:1"
    front.flowing.clear()

    def cancel_midway(label, done=None, total=None, unit=""):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        pull(reference, cancel_midway)
    eventually(front.abandoned.is_set)
    assert describe(reference) is None
    front.flowing.set()
    pull(reference, silent)
    assert describe(reference)


def test_a_download_that_stalls_is_given_up(registry, front, name, monkeypatch):
    monkeypatch.setattr(pulling, "STALL_SECONDS", 0.5)
    registry.push(name, noise(4 * MB))
    front.flowing.clear()
    front.trickles = False
    with pytest.raises(SandboxError, match="could not be reached"):
        pull(f"{front.host}/{name}:1", silent)


def test_two_pulls_share_one_download_and_one_outlives_the_others_cancelling(registry, front, name):
    registry.push(name, noise(4 * MB))
    reference = f"{front.host}/{name}:1"
    front.flowing.clear()
    first_began, second_began = threading.Event(), threading.Event()

    def first(label, done=None, total=None, unit=""):
        done and first_began.set()
        if second_began.is_set():
            raise Cancelled

    with ThreadPoolExecutor() as pool:
        cancelled = pool.submit(pull, reference, first)
        eventually(first_began.is_set)
        kept = pool.submit(pull, reference, lambda label, done=None, *rest: done and second_began.set())
        assert isinstance(cancelled.exception(60), Cancelled)
        front.flowing.set()
        kept.result(60)
    assert describe(reference)
    assert front.downloads == 1


def test_a_pull_that_queues_behind_others_waits_and_says_so(registry, front, own_engine):
    own_engine.mkdir()
    (own_engine / "daemon.json").write_text('{"max-concurrent-downloads": 1}')
    private.ensure_running(create=True)
    registry.push("ahead", noise(4 * MB))
    registry.push("behind", noise(MB))
    front.flowing.clear()
    stages = []
    with ThreadPoolExecutor() as pool:
        ahead = pool.submit(pull, f"{front.host}/ahead:1", silent)
        eventually(lambda: front.downloads)
        behind = pool.submit(pull, f"{front.host}/behind:1", lambda label, *amount: stages.append(label))
        try:
            eventually(lambda: stages.count("Waiting for other downloads to finish") > 2)
        finally:
            front.flowing.set()
        assert (ahead.exception(60), behind.exception(60)) == (None, None)


def test_nothing_is_asked_of_the_registry_when_the_disk_is_already_low(front, small_disk, settings):
    settings.MIMO_SPARE_DISK_MB = 100
    front.refusal = (403, "DENIED")
    with pytest.raises(SandboxError, match=r"not enough disk space.*MB is free"):
        pull(f"{front.host}/any:1", silent)


def test_an_image_too_large_for_the_disk_is_refused_as_soon_as_its_size_is_known(registry, front, small_disk):
    registry.push("too-large", noise(30 * MB))
    front.flowing.clear()
    with pytest.raises(SandboxError, match=r"not enough disk space.*needs about \d\d\.\d MB"):
        pull(f"{front.host}/too-large:1", silent)
    eventually(front.abandoned.is_set)


def test_a_disk_that_fills_while_unpacking_is_named_and_is_usable_afterwards(registry, small_disk, settings):
    settings.MIMO_SPARE_DISK_MB = 0
    registry.push("swells", layer_of(bytes(100 * MB)))
    with pytest.raises(SandboxError, match="disk filled up"):
        pull(f"{registry.host}/swells:1", silent)
    registry.push("fits", noise(MB))
    pull(f"{registry.host}/fits:1", silent)
    assert describe(f"{registry.host}/fits:1")


def test_an_engine_that_dies_during_a_pull_is_not_blamed_on_the_registry(registry, front, own_engine):
    private.ensure_running(create=True)
    registry.push("interrupted", noise(4 * MB))
    front.flowing.clear()
    alive = [private.process_id()]

    def kill_midway(label, done=None, total=None, unit=""):
        if done and alive:
            os.kill(alive.pop(), 9)

    with pytest.raises(NoEngine):
        pull(f"{front.host}/interrupted:1", kill_midway)
    private.ensure_running(create=False)


def test_a_repeated_count_is_no_sign_of_life():
    def count(layer, current):
        return {"id": layer, "status": "Downloading", "progressDetail": {"current": current, "total": 900}}

    events = [count("a", 10), count("b", 10), count("a", 10), {}, count("b", 10), count("a", 11)]
    assert list(map(Transfer().is_news, events)) == [True, True, False, False, False, True]


def test_a_layer_that_turns_out_to_be_there_is_not_waited_for():
    transfer = Transfer()
    for status in ("Pulling fs layer", "Already exists"):
        transfer.note({"id": "a", "status": status})
    assert not transfer.expects_bytes


def test_unpacking_that_is_counted_in_seconds_is_not_shown_as_bytes():
    transfer, reports = Transfer(), []
    transfer.note({"id": "a", "status": "Downloading", "progressDetail": {"current": 10, "total": 900}})
    transfer.note({"id": "a", "status": "Extracting", "progressDetail": {"current": 7, "units": "s"}})
    transfer.report(lambda *report: reports.append(report))
    assert reports == [("Unpacking the image",)]


@pytest.mark.parametrize(
    ("reason", "message"),
    [
        (
            "pull access denied for a/b, repository does not exist or may require 'docker login'",
            "denied access",
        ),
        ("toomanyrequests: You have reached your pull rate limit.", "rate limit"),
        ('Get "https://registry.invalid/v2/": dial tcp: lookup registry.invalid: no such host', "be reached"),
        (
            'failed to resolve reference "registry.invalid/a/b:1": registry.invalid/a/b:1: not found',
            "no longer",
        ),
        ("tls: failed to verify certificate: x509: certificate signed by unknown authority", "certificate"),
        ("something new", "could not be pulled: something new"),
    ],
)
def test_other_engines_and_registries_wordings_are_understood(reason, message):
    assert message in str(explained("a/b:1", reason))
