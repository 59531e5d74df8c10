"""A person at an episode's terminal, through the real session and its recording, in the tests' process."""

import asyncio
import threading
from contextlib import contextmanager

from apps.episodes.terminals import tabs
from apps.episodes.terminals.session import Session
from tests.support.needs import eventually

PROMPT = b"\x1b]133;A;"


class Keyboard:
    def __init__(self, loop, session):
        self._loop, self._session, self._seen = loop, session, b""
        self._viewer = session.join()
        self._viewer.show = self._show

    def _show(self, data):
        self._seen += data

    def press(self, keys, until=PROMPT, times=1):
        """By default, wait for the next prompt."""
        start = len(self._seen)
        self._loop.call_soon_threadsafe(self._session.type, self._viewer, keys.encode())
        try:
            eventually(lambda: self._seen[start:].count(until) >= times)
        except AssertionError:
            raise AssertionError(f"After {keys!r} came only {self._seen[start:][-2000:]!r}") from None
        if until == PROMPT:  # until the line editor has the terminal, the terminal would take keys itself
            eventually(lambda: b"# " in self._seen.rpartition(PROMPT)[2])

    def wait_until_ready(self):
        """The first prompt may have come before anybody was listening."""
        self.press("echo $((6 * 7))-ready\r", b"42-ready")
        eventually(lambda: b"# " in self._seen.partition(b"42-ready")[2].partition(PROMPT)[2])

    def run(self, *lines):
        for line in lines:
            self.press(line.replace("\n", "\r") + "\r")


@contextmanager
def keyboard(episode, number=1, *, ready=True):
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        connection = tabs.connect(episode.terminals.get(number=number).pk)
        session = asyncio.run_coroutine_threadsafe(Session.open(connection), loop).result()
        recording = asyncio.run_coroutine_threadsafe(session.record(), loop)
        try:
            session.allow(True)
            keys = Keyboard(loop, session)
            if ready:
                keys.wait_until_ready()
            yield keys
        finally:
            loop.call_soon_threadsafe(session.end)
            recording.result(60)
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
