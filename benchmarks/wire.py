"""One blocking WebSocket client for both terminals, so that neither is timed through a library's threads."""

import json
import socket
from collections import deque

from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.typing import Origin, Subprotocol
from websockets.uri import parse_uri

ACKNOWLEDGE_BYTES = 32 * 1024  # as the workbench does


class Wire:
    def __init__(self, port: int, path: str, cookie: str = "", subprotocol: str = "") -> None:
        self._socket = socket.create_connection(("127.0.0.1", port), timeout=60)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._protocol = ClientProtocol(
            parse_uri(f"ws://127.0.0.1:{port}{path}"),
            origin=Origin(f"http://127.0.0.1:{port}"),
            subprotocols=[Subprotocol(subprotocol)] if subprotocol else None,
        )
        self._messages: deque[bytes] = deque()
        request = self._protocol.connect()
        if cookie:
            request.headers["Cookie"] = cookie
        self._protocol.send_request(request)
        self._flush()
        while self._protocol.state.name != "OPEN":
            self._read()

    def send(self, message: bytes | str) -> None:
        if isinstance(message, str):
            self._protocol.send_text(message.encode())
        else:
            self._protocol.send_binary(message)
        self._flush()

    def receive(self) -> bytes:
        """The next binary message."""
        while not self._messages:
            self._read()
        return self._messages.popleft()

    def arrived(self) -> bytes:
        """The binary messages that one read completes. There must be something to read."""
        self._read()
        data = b"".join(self._messages)
        self._messages.clear()
        return data

    def fileno(self) -> int:
        return self._socket.fileno()

    def close(self) -> None:
        self._socket.close()

    def _read(self) -> None:
        if not (data := self._socket.recv(2**18)):
            raise ConnectionError("The terminal's socket closed.")
        self._protocol.receive_data(data)
        for event in self._protocol.events_received():
            if isinstance(event, Frame) and event.opcode is Opcode.BINARY:
                self._messages.append(bytes(event.data))
        self._flush()

    def _flush(self) -> None:
        for data in self._protocol.data_to_send():
            self._socket.sendall(data)


class Ours:
    def __init__(self, wire: Wire) -> None:
        self.wire = wire
        self._owed = 0
        wire.send(json.dumps({"type": "resize", "cols": 120, "rows": 40}))

    def type(self, keys: bytes) -> None:
        self.wire.send(keys)

    def read(self) -> bytes:
        data = self.wire.receive()
        self._owed += len(data)
        if self._owed >= ACKNOWLEDGE_BYTES:
            self.wire.send(json.dumps({"type": "ack", "bytes": self._owed}))
            self._owed = 0
        return data


class Ttyd:
    """In ttyd's protocol, input and output both start with the character 0."""

    def __init__(self, wire: Wire) -> None:
        self.wire = wire
        wire.send(json.dumps({"AuthToken": "", "columns": 120, "rows": 40}).encode())

    def type(self, keys: bytes) -> None:
        self.wire.send(b"0" + keys)

    def read(self) -> bytes:
        while not (message := self.wire.receive()).startswith(b"0"):
            pass
        return message[1:]
