import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.support import rows

REPOSITORY = "datasets/XiaomiMiMo/MiMo-V2.6-RL-oss"
OLD, NEW = "a" * 40, "b" * 40


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        path = urlsplit(self.path).path
        if path.startswith(f"/api/{REPOSITORY}/revision/"):
            if commit := {"main": NEW, "v1": OLD}.get(path.rpartition("/")[2]):
                return self.reply(200, json.dumps({"id": REPOSITORY, "sha": commit}).encode())
            return self.reply(404, b"", {"X-Error-Code": "RevisionNotFound"})
        commit, _, name = path.removeprefix(f"/{REPOSITORY}/resolve/").partition("/")
        file = self.server.folder / commit / name
        if not commit or not file.is_file():
            return self.reply(404, b"", {"X-Error-Code": "EntryNotFound"})
        if self.command == "GET":
            self.server.downloads.append(f"{commit}/{name}")
        data = file.read_bytes()
        self.reply(200, data, {"X-Repo-Commit": commit, "ETag": f'"{hashlib.sha256(data).hexdigest()}"'})

    do_HEAD = do_GET

    def reply(self, status, body, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": str(len(body)), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(console, tmp_path):
    kept = [rows.code_row("kept"), rows.general_row(), rows.music_row(), rows.cyber_row()]
    rows.write_dataset(tmp_path / OLD, [*kept, rows.code_row("gone")])
    rows.write_dataset(tmp_path / NEW, kept)
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.folder, server.downloads = tmp_path, []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        console.environment = {
            **{name: value for name, value in console.environment.items() if not name.startswith("HF_")},
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path / "hf"),
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "no_proxy": "127.0.0.1",
        }
        yield server
        server.shutdown()


def test_only_four_files_are_downloaded_and_all_from_the_recorded_commit(console, hub):
    first = console.run("import_tasks", "--hub", "--revision", "v1").stdout
    assert first == f"Revision {OLD}\n4 added, 0 changed, 0 unchanged.\n"
    names = ["code.parquet", "general/train.parquet", "image-mapping.jsonl", "music.parquet"]
    assert sorted(hub.downloads) == [f"{OLD}/{name}" for name in names]
    second = console.run("import_tasks", "--hub").stdout
    assert second == f"Revision {NEW}\n0 added, 0 changed, 3 unchanged, 1 dropped.\n"


def test_a_lead_imports_from_the_hub_on_the_page(console, hub, page):
    page.goto(console.serve().link("lead", "lead"))
    page.get_by_role("link", name="Import tasks").click()
    page.get_by_role("button", name="Download and import").click()
    page.get_by_role("link", name="Read the report").click()
    expect(page.locator("dl")).to_contain_text(NEW)
    expect(page.locator("dl")).to_contain_text("3 added")


def test_what_goes_wrong_at_the_hub_is_named(console, hub, tmp_path):
    def failure(*options):
        result = console.run("import_tasks", "--hub", *options, check=False)
        assert result.returncode == 1
        assert "Traceback" not in result.stderr
        return result.stderr

    assert "has no revision 'v9'" in failure("--revision", "v9")
    (tmp_path / NEW / "music.parquet").unlink()
    assert "has no music.parquet" in failure()
    hub.shutdown()
    hub.server_close()
    assert "cannot be reached" in failure()
