"""A short way through Daphne for a keystroke and its echo.

The usual way takes a general frame parser, two queues and a write that waits for the loop's next turn. A
whole, short binary frame needs none of them. All else, and whatever finds the socket busy, goes that way.
"""

from collections.abc import Callable
from itertools import cycle
from operator import xor
from typing import Any

from twisted.internet import tcp

WHOLE_BINARY, MASKED, LONGEST = 0x82, 0x80, 125  # of RFC 6455's frame header
MASK, PAYLOAD = 2, 6  # where they begin


class Shortcut:
    def __init__(self, protocol: Any) -> None:
        self._protocol = protocol

    def listen(self, receive: Callable[[bytes | str], None]) -> None:
        """Before the socket is accepted. Messages then go to `receive`, and not to the application."""
        protocol, parse = self._protocol, self._protocol.dataReceived

        def data_received(data: bytes) -> None:
            size = len(data) - PAYLOAD
            if (
                0 < size <= LONGEST
                and data[0] == WHOLE_BINARY
                and data[1] == MASKED | size
                and protocol.state == protocol.STATE_OPEN
                and not (protocol.data or protocol.current_frame or protocol.inside_message)
            ):
                receive(bytes(map(xor, data[PAYLOAD:], cycle(data[MASK:PAYLOAD]))))
            else:
                parse(data)

        protocol.dataReceived = data_received
        protocol.onMessage = lambda payload, binary: receive(payload if binary else payload.decode())

    def send(self, data: bytes) -> bool:
        """Returns whether it has."""
        protocol, transport = self._protocol, self._protocol.transport
        if (
            len(data) > LONGEST
            or protocol.state != protocol.STATE_OPEN
            or type(transport) is not tcp.Server
            or transport.dataBuffer
            or transport._tempDataLen
        ):
            return False
        frame = bytes((WHOLE_BINARY, len(data))) + data
        try:
            sent = transport.socket.send(frame)
        except (OSError, AttributeError):  # Twisted deletes the socket of a connection that it has lost
            return False
        if sent < len(frame):
            transport.write(frame[sent:])
        return True
