"""A socket between a console and its engine, which can keep the engine's reply from arriving."""

import socket
import socketserver
import tempfile
import threading
from contextlib import contextmanager, suppress


class Relay(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, engine_url):
        self.folder = tempfile.TemporaryDirectory(prefix="mimo-relay-")  # a socket's path must be short
        self.url = f"unix://{self.folder.name}/docker.sock"
        self.target = engine_url.removeprefix("unix://")
        self.trap = None
        super().__init__(self.url.removeprefix("unix://"), _Connection)
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def server_close(self):
        self.shutdown()
        super().server_close()
        self.folder.cleanup()

    @contextmanager
    def catching(self, words):
        """Gives an event, set once the engine has a request with these words. Its reply never comes."""
        caught, over = threading.Event(), threading.Event()
        self.trap = words, caught, over
        try:
            yield caught
        finally:
            self.trap = None
            over.set()


class _Connection(socketserver.BaseRequestHandler):
    muted = False

    def handle(self):
        with socket.socket(socket.AF_UNIX) as engine, suppress(OSError):
            engine.connect(self.server.target)
            replies = threading.Thread(target=self.pass_replies, args=[engine], daemon=True)
            replies.start()
            while data := self.request.recv(2**16):
                words, caught, over = self.server.trap or (None, None, None)
                self.muted = self.muted or bool(words and words in data)
                engine.sendall(data)
                if self.muted and data.endswith(b"}"):  # the end of its body
                    caught.set()
                    over.wait()
                    return
            engine.shutdown(socket.SHUT_WR)
            replies.join()

    def pass_replies(self, engine):
        with suppress(OSError):
            while (data := engine.recv(2**16)) and not self.muted:
                self.request.sendall(data)
        if not self.muted:
            for end in (self.request, engine):
                with suppress(OSError):
                    end.shutdown(socket.SHUT_RDWR)
