"""Debian's docker-registry on loopback, images to put in it, and a front for it that can misbehave."""

import gzip
import hashlib
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import requests

from tests.support.needs import eventually, free_port, missing

OCI = "application/vnd.oci.image"


def digest(data):
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def layer_of(content):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as tar:
        entry = tarfile.TarInfo("payload")
        entry.size = len(content)
        tar.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


class Registry:
    def __init__(self, folder):
        self.folder = folder
        self.host = f"127.0.0.1:{free_port()}"
        self.url = f"http://{self.host}"

    def __enter__(self):
        program = shutil.which("docker-registry", path=f"{Path(sys.executable).parent}:{os.environ['PATH']}")
        if not program:
            missing("docker-registry is not installed")
        config = {
            "version": "0.1",
            "storage": {"filesystem": {"rootdirectory": str(self.folder)}},
            "http": {"addr": self.host},
        }
        (self.folder / "config.yml").write_text(json.dumps(config))
        with (self.folder / "log").open("w") as log:
            self.process = subprocess.Popen(
                [program, "serve", self.folder / "config.yml"], stdout=log, stderr=log
            )
        eventually(self._answers)
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        with suppress(requests.ConnectionError):
            return requests.get(f"{self.url}/v2/").ok

    def _blob(self, name, data, kind):
        place = requests.post(f"{self.url}/v2/{name}/blobs/uploads/").headers["Location"]
        requests.put(place, params={"digest": digest(data)}, data=data).raise_for_status()
        return {"mediaType": f"{OCI}.{kind}", "digest": digest(data), "size": len(data)}

    def _manifest(self, name, tag, kind, **fields):
        media_type = f"{OCI}.{kind}.v1+json"
        data = json.dumps({"schemaVersion": 2, "mediaType": media_type, **fields}).encode()
        requests.put(
            f"{self.url}/v2/{name}/manifests/{tag or digest(data)}",
            data=data,
            headers={"Content-Type": media_type},
        ).raise_for_status()
        return {"mediaType": media_type, "digest": digest(data), "size": len(data)}

    def push(self, name, *layers, tag="1", architecture="amd64"):
        """A single OCI manifest with an empty configuration, as the dataset's images have."""
        config = {
            "os": "linux",
            "architecture": architecture,
            "config": {},
            "rootfs": {"type": "layers", "diff_ids": [digest(layer) for layer in layers]},
        }
        return self._manifest(
            name,
            tag,
            "manifest",
            config=self._blob(name, json.dumps(config).encode(), "config.v1+json"),
            layers=[self._blob(name, gzip.compress(layer, 1), "layer.v1.tar+gzip") for layer in layers],
        )

    def push_index(self, name, architectures):
        manifests = [
            {
                **self.push(name, layer_of(os.urandom(100)), tag="", architecture=architecture),
                "platform": {"os": "linux", "architecture": architecture},
            }
            for architecture in architectures
        ]
        self._manifest(name, "1", "index", manifests=manifests)


class Front(ThreadingHTTPServer):
    """Passes requests on to the registry. It can refuse them, or hold a large blob halfway."""

    def __init__(self, registry):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.registry = registry
        self.host = f"127.0.0.1:{self.server_port}"
        self.refusal = None  # an HTTP status and a registry's error code
        self.flowing = threading.Event()
        self.flowing.set()
        self.trickles = True
        self.downloads = 0
        self.abandoned = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *error):
        self.flowing.set()
        self.shutdown()
        self.server_close()


class _Relay(BaseHTTPRequestHandler):
    default_request_version = "HTTP/1.0"  # containerd gives up TLS only if its greeting gets a status line

    def do_GET(self):
        front = self.server
        if front.refusal and self.path != "/v2/":
            status, code = front.refusal
            body = json.dumps({"errors": [{"code": code, "message": "refused"}]}).encode()
            headers = {"Content-Type": "application/json", "Content-Length": len(body)}
        else:
            accept = {"Accept": ", ".join(self.headers.get_all("Accept", []))}
            reply = requests.request(self.command, front.registry.url + self.path, headers=accept)
            status, headers, body = reply.status_code, reply.headers, reply.content
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self._send_blob(body) if len(body) > 100_000 else self.wfile.write(body)

    do_HEAD = do_GET

    def _send_blob(self, body):
        self.server.downloads += 1
        half = len(body) // 2
        try:
            self.wfile.write(body[:half])
            # A trickle keeps the engine reporting, and shows when it hangs up.
            while not self.server.flowing.wait(0.02):
                if self.server.trickles:
                    self.wfile.write(body[half : half + 1])
                    half += 1
            self.wfile.write(body[half:])
        except OSError:
            self.server.abandoned.set()

    def log_message(self, *arguments):
        pass
