"""Every page and socket, as everybody, against `table/`. To try one file of it: `-k lab`."""

import asyncio
import re

import pytest
from django.core.management import call_command
from django.test import Client

from apps.episodes import headless, lifecycle, watching
from apps.episodes.consumers import terminal
from apps.episodes.terminals.recorder import Recorder
from apps.sandboxes import live
from tests.access import table, walking
from tests.access.people import Person, Secret
from tests.access.world import World, knowledge_task
from tests.support.judge import ScriptedJudge
from tests.support.loop import keep_api_on_this_thread
from tests.support.needs import ROOT

TABLE = table.load()
# A socket's threads see only what is committed. Django empties the database after such a test.
PARTS = [pytest.param(part, marks=pytest.mark.django_db(transaction=part == "sockets")) for part in TABLE]


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker, tmp_path_factory):
    with ScriptedJudge() as judge, pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_BASE_URL", judge.url)
        patch.setenv("OPENAI_API_KEY", f"sk-{Secret.KEY.value}")
        try:
            with django_db_blocker.unblock():
                made = World(tmp_path_factory.mktemp("access"), judge)
            yield made
        finally:
            with django_db_blocker.unblock():
                call_command("flush", interactive=False)


@pytest.fixture
def live_episode(world, helper_image, tmp_path):
    """A terminal's socket and the systems' let nobody in without a running sandbox."""
    task = knowledge_task(tmp_path, helper_image, "s3k_9002_finance_insurance_en_t1_rl_001")
    world.live_episode = episode = lifecycle.start(task, world.owner, "practice")
    headless.wait(episode)
    for person in (Person.OPEN_LEAD, Person.DEMOTED):
        watching.begin(episode, world.users[person])
    yield
    live.remove(episode.sandbox)


def test_every_route_has_a_row_and_every_row_a_route():
    routes = {name for name, _ in walking.page_routes()} | set(walking.socket_routes())
    listed = {row.name for rows in TABLE.values() for row in rows}
    assert not routes - listed, f"Add rows to tests/access/table/ for {sorted(routes - listed)}"
    assert not listed - routes, f"There are no routes for the rows {sorted(listed - routes)}"


@pytest.mark.parametrize("part", PARTS)
def test_who_may_see_what(part, world, request, monkeypatch):
    if part == "sockets":
        request.getfixturevalue("live_episode")
        monkeypatch.setattr(terminal, "recorder", recorder := Recorder())
        wrong = asyncio.run(walking.walk_sockets(TABLE[part], world, recorder))
    else:
        keep_api_on_this_thread(monkeypatch)
        client = Client(raise_request_exception=False)
        wrong = [fault for row in TABLE[part] for fault in walking.walk_page(row, world, client)]
    assert not wrong, "\n".join(wrong)


@pytest.mark.full
@pytest.mark.django_db
@pytest.mark.parametrize("part", [part for part in TABLE if part != "sockets"])
def test_a_nul_or_a_huge_number_breaks_no_page(part, world, monkeypatch):
    pages = "".join(path.read_text() for path in (ROOT / "templates").rglob("*.html"))
    code = "".join(path.read_text() for path in (ROOT / "apps").rglob("*.py"))
    names = {
        *re.findall(r' name="(\w+)"', pages),
        *re.findall(r'(?:GET|POST)\.get\w*\("(\w+)"', code),
        *re.findall(r"(\w+) = forms\.", code),
    }
    keep_api_on_this_thread(monkeypatch)
    client = Client(raise_request_exception=False)
    wrong = [fault for row in TABLE[part] for fault in walking.walk_oddly(row, world, client, names)]
    assert not wrong, "\n".join(wrong)
