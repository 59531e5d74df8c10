import errno
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.faults.pages import sit_down
from tests.faults.site import CODE, GATED, Site
from tests.ors.protocol import Caller
from tests.support.needs import eventually, missing

pytestmark = pytest.mark.full

FULL = "The server's disk is full. Ask whoever runs the console to free some space, then try again."


@pytest.fixture(scope="module")
def common_site(own_engine, tmp_path_factory):
    folder = tmp_path_factory.mktemp("full-disk")
    (home := folder / "home").mkdir()
    mounting = subprocess.run(["mount", "-t", "tmpfs", "-o", "size=48m", "tmpfs", home], capture_output=True)
    if mounting.returncode:
        missing(f"A small file system cannot be mounted: {mounting.stderr.decode()}")
    try:
        with Site(folder, own_engine) as site:
            yield site
    finally:
        subprocess.run(["umount", "--lazy", home], check=True)


@contextmanager
def full_disk(site):
    """Writes go on for a while in room that the database's log already has, so that goes first."""
    eventually(
        lambda: not site.query("SELECT 1 FROM jobs_job WHERE kind LIKE '%snapshot' AND finished_at IS NULL"),
        300,
    )
    ballast = site.home / "ballast"

    def is_full():
        busy, *_ = site.query("PRAGMA wal_checkpoint(TRUNCATE)")[0]
        with ballast.open("ab", buffering=0) as file, pytest.raises(OSError) as refusal:
            while True:
                file.write(bytes(2**16))
        assert refusal.value.errno == errno.ENOSPC
        return not busy and not (site.home / "console.sqlite3-wal").stat().st_size

    eventually(is_full)
    try:
        yield
    finally:
        ballast.unlink()


def test_nothing_is_acknowledged_and_everything_can_be_read(site, promises):
    solver = promises.solve(CODE)
    tab, api = solver.terminal(), Caller(site.url, site.token)
    tab.ask("ready")
    with full_disk(site):
        for reply in (
            promises.save_file(solver, "more.txt", "more\n"),
            promises.save_piece(promises.composer),
            promises.save_notes(solver),
            promises.vote(),
            promises.submit(solver),
        ):
            assert (reply.status_code, reply.json()["error"]) == (507, FULL)
        refused = api.post("/create_session")
        assert (refused.status_code, refused.json()["detail"]) == (507, FULL)

        for address in ("/tasks/", f"/tasks/{CODE}/", "/episodes/", solver.episode):
            assert solver.http.get(site.url + address).status_code == 200
        assert api.get("/MimoMusic/splits").status_code == 200
        assert "a + b" in solver.get("file/", path="calc.py").json()["text"]
        promises.check()
        assert tab.ask("$((6 * 7))-unrecorded") == "42-unrecorded"
        eventually(lambda: "was not stored" in site.log)
        assert solver.get("terminals/1/recording.cast").ok

    eventually(lambda: "42-unrecorded" in solver.get("terminals/1/recording.cast").text)
    assert tab.ask("still") == "still"
    promises.go_about_business()
    assert promises.submit(solver).ok
    promises.check()
    stored = {
        str(file.relative_to(site.home / "files")) for file in (site.home / "files/recordings").rglob("*.gz")
    }
    eventually(lambda: stored <= {name for (name,) in site.query("SELECT file FROM episodes_recordingchunk")})


def test_a_server_starts_and_a_command_explains(site, promises):
    with full_disk(site):
        site.kill()
        refused = site.run("token", "late", check=False)
        assert refused.returncode and refused.stderr.startswith("Error: The disk is full")
        site.serve()
        eventually(lambda: "Until then nothing can be saved" in site.log)
        assert promises.composer.get("").ok
        assert promises.save_notes(promises.composer).status_code == 507
    promises.go_about_business()
    promises.check()


def test_a_grade_waits_for_room(site, promises):
    solver = promises.solve(GATED)
    promises.submit(solver)
    container = site.tests_running()
    with full_disk(site), site.engine.client() as client:
        site.let_tests_end(container)
        eventually(lambda: not client.containers(all=True, filters={"id": container}))
        eventually(lambda: "disk is full" in solver.get("status/").json()["job"]["label"])
    site.let_tests_end(site.tests_running())
    promises.check()
    assert site.row(solver, "j.runs")[0] == 2


def test_the_browser_keeps_the_text_and_saves_it_when_there_is_room(site, promises, page):
    composer = promises.composer
    desk = sit_down(page, composer)
    expect(desk.editor).to_contain_text("% idea")
    saved = composer.get("piece/").json()["text"]
    with full_disk(site):
        desk.type("% with no room")
        desk.tab("Notes").click()
        page.locator("#notes").fill("No room")
        expect(page.locator("#notes-state")).to_have_text(f"Not saved. {FULL}")
        page.reload()
        expect(desk.editor).to_contain_text("% with no room")
        expect(desk.state).to_contain_text("Not saved")
        expect(page.locator("#answer-problem")).to_contain_text(FULL)
        expect(page.locator("#notes")).to_have_value("No room")
        other = page.context.new_page()
        other.goto(f"{site.url}/tasks/{CODE}/")
        other.get_by_role("button", name="Start").click()
        expect(other.get_by_role("main")).to_contain_text(FULL)
    expect(desk.state).to_have_text("Saved")
    expect(page.locator("#notes-state")).to_have_text("Saved")
    promises.saw_saved(promises.pieces, composer, f"{saved}% with no room")
    promises.saw_saved(promises.notes, composer, "No room")
    promises.check()
