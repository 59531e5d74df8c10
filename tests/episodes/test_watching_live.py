"""Watching on a real server, by its sockets and in a browser."""

import json

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus

from tests.episodes.test_sockets import server, solver  # noqa: F401
from tests.support import folders
from tests.support.needs import eventually
from tests.support.solver import Solver, closes, recorded

# ruff: noqa: F811


def watcher_of(solver, name):
    watcher = Solver(solver.console, name, "lead")
    watcher.episode = solver.episode + "watch/"
    return watcher


def manage(lead, name, act, **form):
    url = lead.console.url
    row = lead.http.get(f"{url}/people/").text.rpartition(f'/">{name}</a>')[0]
    lead.http.post(f"{url}/people/{row.rpartition('/')[2]}/{act}/", form).raise_for_status()


@pytest.mark.full
def test_a_watcher_sees_the_terminal_changes_nothing_and_is_cut_off_with_their_role(solver):
    watcher, chief = watcher_of(solver, "watcher"), watcher_of(solver, "chief")
    for route in ("", "terminals/1/"):
        with pytest.raises(InvalidStatus, match="403"), watcher.socket(route):
            pass
    watcher.post(""), chief.post("")
    seen, stalled = watcher.terminal(), chief.terminal()
    seen.socket.send(b"touch /tmp/watcher\r")
    seen.socket.send(json.dumps({"type": "resize", "cols": 33, "rows": 11}))
    seen.socket.send("not a control")
    while "notice" not in str(seen.socket.recv(60)):  # the two before it have now been handled
        pass
    status = solver.get("status/").json()
    assert status["watchers"] == ["watcher", "chief"] and not status["clock_running"]

    tab = solver.terminal()
    assert tab.ask("$(stty size) $(ls /tmp | grep -c watcher)") == "30 100 0"
    tab.socket.send(b"head -c 5000000 /dev/zero | tr '\\0' y; echo $((6 * 7))-done\r")
    tab.until("42-done")  # though neither watcher reads
    seen.until("42-done")
    eventually(lambda: "-done" in recorded(watcher, "i"))
    assert "touch" not in recorded(watcher, "i")

    manage(chief, "watcher", "change", role="reviewer", languages="en")
    assert solver.get("status/").json()["watchers"] == ["chief"]
    manage(chief, "solver", "reset-password")
    solver.http = Solver(solver.console, "solver").http  # to give up with
    manage(chief, "chief", "deactivate")
    for each in (seen, tab, stalled):
        closes(each)


@pytest.mark.full
def test_a_lead_follows_knowledge_work_to_its_end_in_a_browser(server, page):
    solver = Solver(server, "clerk").start(folders.ID)
    page.goto(server.link("lead", "lead"))
    page.get_by_role("link", name="People").click()
    page.get_by_role("row", name="clerk").get_by_role("link", name="Watch").click()
    page.get_by_role("button", name="Watch, and be marked as exposed").click()
    desk = page.context.browser.new_page()
    desk.goto(server.link("clerk"))
    desk.goto(server.url + solver.episode)
    expect(desk.get_by_text("lead is watching")).to_be_visible()
    desk.close()

    solver.terminal().ask("$(echo '# 结论' > answer.md)$((6 * 7))")
    expect(page.locator("#screens")).to_contain_text("<>42</>")
    expect(page.locator("#answer h1")).to_have_text("结论")
    expect(page.locator("#timeline")).to_contain_text("lead began watching")
    page.get_by_role("tab", name="Changes").click()
    expect(page.locator("#changes")).to_contain_text("answer.md")
    with solver.socket("systems/") as link:
        system = json.loads(link.recv(60))["systems"][0]
        called = {"system": system["name"], "tool": system["tools"][0]["name"]}
        link.send(json.dumps({"type": "call", "key": "1", **called}))
        page.get_by_role("tab", name="System calls").click()
        expect(page.locator("#calls")).to_contain_text("Called {system}.{tool}".format(**called))

    solver.post("give-up/")
    page.locator("[data-recording] summary").click()
    expect(page.locator(".replay .ap-player")).to_be_visible()
    expect(page.locator(".result-page #changes")).to_contain_text("answer.md")
