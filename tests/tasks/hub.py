"""A stand-in for the Hub. It serves `folder/<commit>/` as that revision of the dataset."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

REPOSITORY = "datasets/XiaomiMiMo/MiMo-V2.6-RL-oss"
OLD, NEW = "a" * 40, "b" * 40
PAGE = 5


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        for part, (status, headers) in self.server.refusals.items():
            if part in path:
                return self.reply(status, b"", headers)
        if path == "/xet-token":
            access = {"X-Xet-Access-Token": "token", "X-Xet-Token-Expiration": str(2**32)}
            return self.reply(200, b"", {"X-Xet-Cas-Url": f"{self.server.url}/xet", **access})
        if path.startswith(f"/api/{REPOSITORY}/tree/"):
            return self.list(*path.removeprefix(f"/api/{REPOSITORY}/tree/").split("/", 1))
        if path.startswith(f"/api/{REPOSITORY}/revision/"):
            if commit := {"main": NEW, "v1": OLD, NEW: NEW, OLD: OLD}.get(path.rpartition("/")[2]):
                return self.reply(200, json.dumps({"id": REPOSITORY, "sha": commit}).encode())
            return self.reply(404, b"", {"X-Error-Code": "RevisionNotFound"})
        commit, _, name = path.removeprefix(f"/{REPOSITORY}/resolve/").partition("/")
        file = self.server.folder / commit / name
        if not commit or not file.is_file():
            return self.reply(404, b"", {"X-Error-Code": "EntryNotFound"})
        if self.command == "GET":
            self.server.downloads.append(f"{commit}/{name}")
        data = file.read_bytes()
        digest = hashlib.sha256(data).hexdigest()
        headers = {"X-Repo-Commit": commit, "ETag": f'"{digest}"'}
        if self.server.in_xet:
            headers |= {"X-Xet-Hash": digest, "X-Xet-Refresh-Route": f"{self.server.url}/xet-token"}
        self.reply(200, data, headers)

    do_HEAD = do_GET

    def list(self, commit, folder):
        top, query = self.server.folder / commit, parse_qs(urlsplit(self.path).query)
        self.server.listed.add(folder)
        if not (top / folder).is_dir():
            return self.reply(404, b"", {"X-Error-Code": "EntryNotFound"})
        entries = [
            {
                "type": "file" if path.is_file() else "directory",
                "path": str(path.relative_to(top)),
                "size": path.stat().st_size * path.is_file(),
                "oid": hashlib.sha1(path.read_bytes() if path.is_file() else b"").hexdigest(),
            }
            for path in sorted((top / folder).glob("**/*" if query["recursive"] == ["true"] else "*"))
        ]
        start = int(query.get("cursor", [0])[0])
        following = f"{self.server.url}{urlsplit(self.path).path}?recursive=true&cursor={start + PAGE}"
        link = {"Link": f'<{following}>; rel="next"'} if entries[start + PAGE :] else {}
        self.reply(200, json.dumps(entries[start : start + PAGE]).encode(), link)

    def reply(self, status, body, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": str(len(body)), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.folder, server.downloads, server.listed = folder, [], set()
        server.refusals = {}  # a part of a path, with the status and the headers that it gets
        server.in_xet = False  # Files are said to be in Xet storage, which is not served.
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
