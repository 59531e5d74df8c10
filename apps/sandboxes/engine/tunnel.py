"""A plain socket in front of a TLS one, since an event loop cannot adopt a TLS connection that is open."""

import selectors
import socket
import ssl
import threading
from contextlib import closing, suppress

from apps.sandboxes.engine.wire import Hijacked

PIECE = 64 * 1024
NOT_YET = (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError)


def unwrapped(stream: Hijacked) -> socket.socket:
    """Closing either end closes both."""
    near, far = socket.socketpair()
    for end in (near, far, stream.socket):
        end.setblocking(False)
    threading.Thread(target=_carry, args=(stream, far), name="tls-terminal", daemon=True).start()
    return near


class _Direction:
    def __init__(self, source: socket.socket, target: socket.socket) -> None:
        self.source, self.target, self.held = source, target, b""

    def move(self) -> bool:
        """Reads no more until the last piece is written. Raises EOFError when the source has ended."""
        try:
            self.held = self.held or self.source.recv(PIECE)
            if not self.held:
                raise EOFError
            self.held = self.held[self.target.send(self.held) :]
        except NOT_YET:
            return False
        return True


def _carry(stream: Hijacked, plain: socket.socket) -> None:
    """One thread serves both directions, because two may not use a TLS connection at once."""
    output, keys = _Direction(stream.socket, plain), _Direction(plain, stream.socket)
    with closing(stream), plain, suppress(OSError, EOFError):
        while True:
            if output.move() | keys.move():
                continue
            with selectors.PollSelector() as selector:
                for reading, writing in ((output, keys), (keys, output)):
                    events = selectors.EVENT_READ * (not reading.held)
                    if events := events | selectors.EVENT_WRITE * bool(writing.held):
                        selector.register(reading.source, events)
                selector.select()
