"""Tabs at either of two web processes, as behind a load balancer that remembers nothing."""

import copy
import json
import re
import secrets
import signal
import time
from contextlib import contextmanager, nullcontext, suppress

import psutil
import psycopg
import pytest
import redis

from apps.episodes.consumers.owner import REFRESH_SECONDS
from apps.sandboxes.engine import connection
from mimo_site.postgres.base import WRITER_LOCK
from tests.support import folders, rows, toys
from tests.support.backends import Redis
from tests.support.console import Console
from tests.support.needs import eventually
from tests.support.solver import Solver, Tab, closes, recorded
from tests.support.team import PrivateEngine, Worker

pytestmark = pytest.mark.full


class Site:
    """Two web processes and a worker on the tests' own engine, each with a home of its own."""

    def __init__(self, folder, database_url, redis_server):
        self.database_url, self.redis = database_url, redis_server
        shared = {
            "DATABASE_URL": database_url,
            "REDIS_URL": redis_server.url,
            "MIMO_SECRET_KEY": secrets.token_hex(32),
            "MIMO_FILES_DIR": str(folder / "files"),
            "DOCKER_HOST": connection.address().url,
        }
        self.web = [Console(folder / name, **shared) for name in ("one", "two")]
        self.worker = Worker(folder / "worker", "only", PrivateEngine(folder / "unused"))
        self.worker.environment |= shared

    def holder(self, solver, number=1):
        query = "SELECT recorder FROM episodes_terminal WHERE episode_id = %s AND number = %s"
        with psycopg.connect(self.database_url) as database:
            return database.execute(query, [solver.episode.split("/")[-2], number]).fetchone()[0]

    @contextmanager
    def without_redis(self):
        self.redis.stop()
        try:
            yield
        finally:
            self.redis.start()


@pytest.fixture(scope="module")
def site(toy_image, helper_image, postgres, tmp_path_factory):
    folder = tmp_path_factory.mktemp("terminals")
    site = Site(folder, postgres.new_database(), Redis().start())
    try:
        tasks = [toys.code_row()]
        images = dict.fromkeys(rows.mapping_for(tasks), toy_image)
        site.web[0].run("import_tasks", rows.write_dataset(folder, tasks, images))
        site.web[0].run("import_tasks", folders.write_general_dataset(folder / "general", toy_image))
        for console in site.web:
            console.serve()
        site.worker.work()
        yield site
    finally:
        for console in (*site.web, site.worker):
            console.stop()
        site.redis.stop()
    for console in site.web:
        assert "Traceback" not in console.log, console.log


def at(console, person):
    moved = copy.copy(person)
    moved.console = console
    return moved


@pytest.fixture
def both(site):
    """One solver, at each of the web processes."""
    for console in site.web:
        if console.process is None:
            console.serve()
    solver = Solver(site.web[0], "solver").start("toy-code")
    yield solver, at(site.web[1], solver)
    at(next(each for each in site.web if each.process), solver).post("give-up/")


def numbered(text):
    return [int(number) for number in re.findall(r"line-(\d+)\r", text)]


def read_to(tab, end):
    """Unlike `until`, this keeps everything."""
    seen = bytearray()
    while end.encode() not in seen[-200_000:]:
        if isinstance(message := tab.socket.recv(60), bytes):
            seen += message
            tab.socket.send(json.dumps({"type": "ack", "bytes": len(message)}))
    return seen.decode()


def ready(solver, number=1):
    tab = solver.terminal(number)
    assert tab.ask("$((6 * 7))") == "42"
    tab.until("# ")
    return tab


@pytest.mark.parametrize("extra", [False, True])
def test_tabs_at_both_processes_share_a_terminal_that_is_recorded_once(site, both, extra):
    number = both[1].post("terminals/").json()["number"] if extra else 1
    near = ready(both[0], number)
    holder = site.holder(both[0], number)
    far = both[1].terminal(number)
    far.until("<>42</>")
    assert site.holder(both[0], number) == holder
    line = "seq -f line-%g 100000; echo $((6 * 7))-done\r"
    for tab in (far, near):
        for key in line:
            tab.socket.send(key.encode())
        for each in (far, near):
            assert numbered(read_to(each, "42-done")) == list(range(1, 100_001))
    eventually(lambda: recorded(both[1], "o", number).count("42-done") == 2)
    assert numbered(recorded(both[1], "o", number)) == list(range(1, 100_001)) * 2
    assert recorded(both[1], "i", number).partition("\r")[2] == line * 2


def test_a_long_paste_and_a_resize_cross_the_relay(both):
    near, far = ready(both[0]), both[1].terminal()
    far.until("<>42</>")
    far.socket.send(json.dumps({"type": "resize", "cols": 91, "rows": 27}))
    eventually(lambda: far.ask("$(stty size)") == "27 91")
    text = b"".join(b"%d\n" % n for n in range(1, 300_001))
    far.socket.send(b"stty -echo; echo $((6 * 7))-go; head -c %d > pasted; stty echo\r" % len(text))
    far.until("42-go")
    far.socket.send(text)
    far.until("# ")
    assert far.ask("$(seq 300000 | cmp - pasted && echo same)") == "same"
    near.until("<>same</>")


def test_a_watcher_elsewhere_sees_the_terminal_and_can_neither_type_nor_move_it(site, both):
    tab = ready(both[0])
    holder = site.holder(both[0])
    lead = Solver(site.web[1], "lead", "lead")
    lead.episode = both[0].episode
    lead.post("watch/").raise_for_status()
    with lead.socket("watch/terminals/1/") as socket:
        watcher = Tab(socket)
        watcher.until("<>42</>")
        socket.send(b"typed=yes\r")
        assert tab.ask("${typed:-no}") == "no"
        watcher.until("<>no</>")
    assert site.holder(both[0]) == holder


def test_a_relayed_tab_that_never_reads_holds_no_flood_in_either_process(site, both):
    tab, stalled = ready(both[0]), both[1].terminal()
    processes = [psutil.Process(console.process.pid) for console in site.web]
    before = [process.memory_info().rss for process in processes]
    stalled.socket.send(b"head -c 200000000 /dev/zero | tr '\\0' y; echo $((6 * 7))-done\r")
    tab.until("42-done")
    assert max(each.memory_info().rss - rss for each, rss in zip(processes, before, strict=True)) < 100e6
    stalled.until("42-done")


@pytest.mark.parametrize("outage", [False, True])
def test_the_lease_follows_a_lone_tab_and_the_recording_has_no_seam(site, both, outage):
    holders = []
    with site.without_redis() if outage else nullcontext():
        for turn in range(4):
            tab = both[turn % 2].terminal()
            holders.append(site.holder(both[0]))
            tab.socket.send(b"echo line-$((++n))\r")
            tab.until(f"line-{turn + 1}\r")
            tab.until("# ")
            tab.socket.close()
    assert holders[0] == holders[2] != holders[1] == holders[3]
    eventually(lambda: 4 in numbered(recorded(both[0], "o")))
    assert numbered(recorded(both[0], "o")) == [1, 2, 3, 4]
    assert recorded(both[0], "i") == "echo line-$((++n))\r" * 4


def test_a_terminal_that_prints_while_its_tab_moves_about_is_recorded_whole(both):
    """The gaps vary, so that some offers meet output and some meet silence."""
    tab = ready(both[0])
    tab.socket.send(b"for n in {1..60}; do echo line-$n; sleep 0.$((n % 5))1; done; echo $((6 * 7))-done\r")
    turn = 0
    while "42-done" not in recorded(both[0], "o"):
        tab.socket.close()
        tab = both[(turn := turn + 1) % 2].terminal()
    assert numbered(read_to(tab, "42-done")) == list(range(1, 61))
    assert numbered(recorded(both[0], "o")) == list(range(1, 61))


def test_an_outage_of_redis_closes_no_socket_and_loses_no_key(site, both):
    near, far = ready(both[0]), both[1].terminal()
    far.until("<>42</>")
    with both[1].socket() as states:
        with site.without_redis():
            far.socket.send(b"echo line-$((++n))\r")
            assert near.ask("${n:-none}") == "none"
            while "Waiting for the server" not in str(far.socket.recv(60)):
                pass
            assert both[0].post("terminals/").json()["terminals"] == [1, 2]
            while json.loads(states.recv(60))["terminals"] != [1, 2]:
                pass
        far.until("<>none</>")
        far.until("line-1\r")
        assert far.ask("$n") == "1"


def test_notices_cross_between_processes_again_after_redis_restarts_empty(site, both):
    with both[1].socket() as states, redis.Redis.from_url(site.redis.url) as client:
        with site.without_redis():
            pass
        eventually(lambda: client.pubsub_numsub("asgi__group__episodes")[0][1] == 2)

        def hears_before_it_would_look():
            with suppress(TimeoutError):
                while states.recv(0.3):
                    pass
            states.recv(60)
            began = time.monotonic()
            number = both[0].post("terminals/").json()["number"]
            heard = number in json.loads(states.recv(60))["terminals"]
            early = time.monotonic() - began < REFRESH_SECONDS / 2
            both[0].post(f"terminals/{number}/close/")
            return heard and early

        eventually(hears_before_it_would_look)


@pytest.mark.parametrize("kill", [True, False])
def test_the_other_process_records_once_the_holder_is_gone(site, both, kill):
    tab = ready(both[0])
    assert tab.ask("${kept:=yes}") == "yes"
    extra = both[0].post("terminals/").json()["number"]
    ready(both[0], extra)
    relayed, holder = both[1].terminal(), site.holder(both[0])
    eventually(lambda: "<>yes" in recorded(both[1], "o") and "<>42" in recorded(both[1], "o", extra))
    site.web[0].stop(kill=kill)
    closes(relayed)
    eventually(lambda: "This is a new shell" in recorded(both[1], "o", extra))  # with no tab to ask for it
    assert site.holder(both[1]) != holder
    tab = both[1].terminal()
    tab.until("<>yes</>")
    assert tab.ask("$kept-still") == "yes-still"
    assert both[1].get("status/").json()["terminals"] == [1, extra]


def test_a_recorder_that_wakes_without_its_lease_stores_nothing_and_types_nothing(site, both):
    stale = ready(both[0])
    extra = both[0].post("terminals/").json()["number"]
    ready(both[0], extra)
    holder = site.holder(both[0])
    with psycopg.connect(site.database_url) as database:  # it must not be frozen in its turn to write
        database.execute("SELECT pg_advisory_xact_lock(%s)", [WRITER_LOCK])
        site.web[0].process.send_signal(signal.SIGSTOP)
    try:
        stale.socket.send(b"ghost=yes\r")
        eventually(lambda: holder not in (site.holder(both[1]), site.holder(both[1], extra)), 120)
        tab, second = both[1].terminal(), both[1].terminal(extra)
        tab.socket.send(b"seq -f line-%g 5\r")
        tab.until("line-5\r")
    finally:
        site.web[0].process.send_signal(signal.SIGCONT)
    closes(stale)
    both[0].terminal().socket.send(b'echo "<"">${ghost:-no}</>"\r')
    tab.until("<>no</>")
    eventually(lambda: "<>no" in recorded(both[0], "o"))
    assert numbered(recorded(both[0], "o")) == [1, 2, 3, 4, 5]
    second.socket.send(b"echo $((6 * 7))-alive\r")
    second.until("42-alive")


def test_systems_sockets_at_both_processes_hear_of_each_call_once(site, both):
    clerk = Solver(site.web[0], "clerk").start(folders.ID)
    call = {"type": "call", "system": "ledger", "tool": "list_entries"}
    with clerk.socket("systems/") as one, at(site.web[1], clerk).socket("systems/") as two:
        for key in "abc":
            for socket in (one, two):
                socket.send(json.dumps({**call, "key": key}))
        one.send(json.dumps({**call, "key": "only here"}))
        for socket in (one, two):
            heard = []
            while len(heard) < 4:
                heard += json.loads(socket.recv(60)).get("calls", [])
            assert [each["number"] for each in heard] == [1, 2, 3, 4]
            assert {each["key"] for each in heard} == {"a", "b", "c", "only here"}
    clerk.post("give-up/")
