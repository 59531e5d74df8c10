#!/usr/bin/env python3
"""Call a tool of one of this task's systems.

  mcp_call                                  list the systems
  mcp_call SYSTEM __list__                  list a system's tools
  mcp_call SYSTEM TOOL '{"name": "value"}'  call a tool; - reads the JSON from standard input
  mcp_call SYSTEM TOOL name=text count:=3   the same, with := before a JSON value

The result is JSON on standard output. The exit status is 1 if the call failed, and 2 if it was not made.
"""

import http.client
import json
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

PORTS = Path(__file__).resolve().parent.parent / "ports.json"
PATIENCE_SECONDS = 10  # for systems that are starting again


class Session:
    """Just enough of MCP's streamable HTTP. The task's image may have no `mcp`, and importing it is slow."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}

    def open(self) -> None:
        client = {"name": "mcp_call", "version": "1"}
        greeting = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        self.send(id=1, method="initialize", params=greeting)
        self.send(method="notifications/initialized")

    def call(self, tool: str, arguments: dict) -> dict:
        request = {"name": tool, "arguments": arguments, "_meta": {"mimo-console/shell": True}}
        for line in self.send(id=2, method="tools/call", params=request).splitlines():
            if line.startswith(b"data:") and (reply := json.loads(line[5:])).get("id") == 2:
                if "error" in reply:
                    fail(reply["error"]["message"], 1)
                return reply["result"]
        raise ConnectionError

    def close(self) -> None:
        with suppress(OSError, http.client.HTTPException):
            self.request("DELETE", None)

    def send(self, **message: Any) -> bytes:
        status, body = self.request("POST", json.dumps({"jsonrpc": "2.0", **message}))
        if status >= 400:
            fail(f"The system refused the request ({status}): {body[:300].decode(errors='replace')}", 2)
        return body

    def request(self, method: str, body: Any) -> tuple:
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        try:
            connection.request(method, "/mcp", body, self.headers)
            response = connection.getresponse()
            if session := response.getheader("Mcp-Session-Id"):
                self.headers["Mcp-Session-Id"] = session
            return response.status, response.read()
        finally:
            connection.close()


def fail(message: str, status: int) -> NoReturn:
    print(f"mcp_call: {message}", file=sys.stderr)
    sys.exit(status)


def show(value: Any) -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # for `| head`
    sys.stdout.buffer.write(json.dumps(value, ensure_ascii=False, indent=2).encode() + b"\n")


def parse(words: list) -> dict:
    if words == ["-"]:
        arguments = json.loads(sys.stdin.buffer.read())
    elif len(words) == 1 and ("=" not in words[0] or words[0].lstrip().startswith(("{", "["))):
        arguments = json.loads(words[0].strip() or "{}")
    else:
        arguments = {}
        for word in words:
            name, separator, value = word.partition("=")
            if not separator:
                fail(f"{word} is not name=value. Put JSON in single quotes.", 2)
            arguments[name.rstrip(":")] = json.loads(value) if name.endswith(":") else value
    if not isinstance(arguments, dict):
        fail("The arguments must be a JSON object.", 2)
    return arguments


def connect(port: int) -> Session:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(OSError, http.client.HTTPException):
            session = Session(port)
            session.open()
            return session
        time.sleep(0.1)
    fail("The system does not answer.", 2)


def main(words: list) -> None:
    ports = json.loads(PORTS.read_bytes())
    if not words:
        return show(sorted(ports))
    if {"-h", "--help"} & set(words):
        return print(__doc__, end="")
    system, tool = [*words, "__list__"][:2]
    if system not in ports:
        fail(f"Unknown system: {system}. The systems are {', '.join(sorted(ports))}.", 2)
    try:
        arguments = parse(words[2:])
    except ValueError as error:
        fail(f"The arguments are not JSON: {error}", 2)
    session = connect(ports[system])
    try:
        result = session.call(tool, arguments)
    except (OSError, http.client.HTTPException):
        fail("The systems stopped during this call. It may or may not have taken effect.", 1)
    finally:
        session.close()
    text = result["content"][0]["text"]
    if result.get("isError"):
        fail(text, 1)
    show(json.loads(text))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
