"""A scripted OpenAI-compatible server on loopback, for the real client to talk to.

The `judge` fixture is the judge of the test's own process. Give it to a console with
`Console(home, **judge.environment)` or `console.environment.update(judge.environment)`.
"""

import json
import re
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

KEY = "sk-scripted-0123456789"


class Prompt(str):
    """The user message. It holds the anchor too, so look for the solver's words in `evidence`."""

    @property
    def item_id(self):
        return json.loads(re.match(r"Item id: (.*)", self)[1])

    @property
    def question(self):
        return self.partition("\n\nQuestion:\n")[2].partition("\n\nAnchor:\n")[0]

    @property
    def anchor(self):
        return self.partition("\n\nAnchor:\n")[2].partition("\n\nEvidence:\n")[0]

    @property
    def evidence(self):
        quoted = re.findall(r"<<<BEGIN (\w+) [^\n]*>>>\n(.*?)\n<<<END \1>>>", self, re.DOTALL)
        return "\n".join(text for _, text in quoted)


@dataclass
class Reply:
    body: str = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    trickles: bool = False  # a byte at a time, for ever


HANG = object()


def says(content, finish_reason="stop"):
    message = {"role": "assistant", "content": content}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    usage = {"prompt_tokens": 120, "completion_tokens": 30, "total_tokens": 150}
    return Reply(json.dumps({"object": "chat.completion", "choices": [choice], "usage": usage}))


def verdict(item_id, passed, reason=None, finish_reason="stop"):
    reason = reason or f"The evidence {'meets' if passed else 'does not meet'} the anchor."
    content = {"id": item_id, "reason": reason, "verdict": "pass" if passed else "fail"}
    return says(json.dumps(content, ensure_ascii=False), finish_reason)


def error(status, message="It went wrong.", retry_after="0"):
    headers = {"Retry-After": retry_after} if retry_after else {}
    return Reply(json.dumps({"error": {"message": message}}), status, headers)


class ScriptedJudge:
    """Replies from `script` while it lasts, and then with `respond(prompt)`, which at first passes all."""

    def __init__(self):
        self.script = []
        self.requests, self.keys, self.headers, self.prompts = [], [], [], []
        self.closed = threading.Event()
        self.passes_when(lambda prompt: True)
        self._listen(0)
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"
        self.environment = {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": self.url}

    def passes_when(self, holds):
        self.respond = lambda prompt: verdict(prompt.item_id, holds(prompt))

    def _listen(self, port):
        self.server = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self.server.judge = self

    @contextmanager
    def down(self):
        """Within the block, nothing listens at its address."""
        self.server.shutdown()
        self.server.socket.close()
        try:
            yield
        finally:
            self._listen(self.server.server_port)
            self.__enter__()

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closed.set()
        self.server.shutdown()
        self.server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        judge = self.server.judge
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt = Prompt(request["messages"][-1]["content"])
        judge.requests.append(request)
        judge.keys.append(self.headers["Authorization"].removeprefix("Bearer "))
        judge.headers.append(dict(self.headers))
        judge.prompts.append(prompt)
        if self.path != "/v1/chat/completions":
            reply = error(404)
        else:
            reply = judge.script.pop(0) if judge.script else judge.respond(prompt)
        if reply is HANG:
            judge.closed.wait()
            return
        with suppress(OSError):
            self.send_response(reply.status)
            for name, value in {"Content-Type": "application/json", **reply.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body.encode())
            while reply.trickles and not judge.closed.wait(0.05):
                self.wfile.write(b" ")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def judge(monkeypatch):
    with ScriptedJudge() as scripted:
        for name, value in scripted.environment.items():
            monkeypatch.setenv(name, value)
        yield scripted
