"""A person at a running console, without a browser: its JSON routes and its sockets."""

import json

import pytest
import requests
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.needs import eventually


class Solver:
    def __init__(self, console, name="", role="annotator", *, link=None):
        self.console = console
        self.http = requests.Session()
        self.http.get(link or console.link(name, role)).raise_for_status()
        self.http.headers.update({"X-CSRFToken": self.http.cookies["mimo_csrf"], "Connection": "close"})

    def start(self, task_id):
        started = self.http.post(f"{self.console.url}/tasks/{task_id}/start/", {"purpose": "practice"})
        self.episode = started.url.removeprefix(self.console.url)
        self.wait_for("active")
        return self

    def get(self, route, **query):
        return self.http.get(self.console.url + self.episode + route, params=query)

    def post(self, route, **data):
        return self.http.post(self.console.url + self.episode + route, data)

    def wait_for(self, state):
        eventually(lambda: self.get("status/").json()["state"] == state, 300)

    @property
    def cookie(self):
        return "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())

    def socket(self, route="", *, origin=None, episode=None):
        address = f"ws://127.0.0.1:{self.console.port}/ws{episode or self.episode}{route}"
        origin = self.console.url if origin is None else origin or None
        return connect(
            address, origin=origin, additional_headers={"Cookie": self.cookie}, proxy=None, open_timeout=60
        )

    def terminal(self, number=1):
        return Tab(self.socket(f"terminals/{number}/").__enter__())


class Tab:
    def __init__(self, socket):
        self.socket = socket
        self.seen = b""

    def until(self, text):
        """Read until the text appears, and return what came before it."""
        while text.encode() not in self.seen:
            if isinstance(message := self.socket.recv(60), bytes):
                self.seen = self.seen[-100_000:] + message
                self.socket.send(json.dumps({"type": "ack", "bytes": len(message)}))
        before, _, self.seen = self.seen.partition(text.encode())
        return before.decode(errors="replace")

    def ask(self, expression):
        """What the shell makes of a word."""
        self.socket.send(f'echo "<"">{expression}<""/>"\r'.encode())
        self.until("<>")
        return self.until("</>")


def closes(tab):
    with pytest.raises(ConnectionClosed):
        tab.until("never printed")


def recorded(solver, kind, number=1):
    events = solver.get(f"terminals/{number}/recording.cast").text.split("\n")[1:-1]
    return "".join(data for _, each, data in map(json.loads, events) if each == kind)
