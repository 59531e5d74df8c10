"""A flood gives way to people who are typing in other terminals.

Unchecked, one `yes` keeps the engine, this process and the kernel busy for more than a core. Reading more
slowly makes the program wait, as any terminal does, and loses nothing.
"""

import math
import time

from apps.sandboxes.box import MIB

RATE = 2 * MIB  # in a second
LEAST = 1024  # a shorter read is no flood
TYPING_SECONDS = 1


class Pace:
    def __init__(self) -> None:
        self._typed_at: dict[int, float] = {}  # the last two terminals that had a key

    def note_key(self, terminal_id: int) -> None:
        self._typed_at.pop(terminal_id, None)
        self._typed_at[terminal_id] = time.monotonic()
        if len(self._typed_at) > 2:
            del self._typed_at[next(iter(self._typed_at))]

    def rest(self, terminal_id: int, size: int) -> float:
        """How long the terminal is not read after a read of this size."""
        if size < LEAST:
            return 0
        latest = max((at for other, at in self._typed_at.items() if other != terminal_id), default=-math.inf)
        return size / RATE if time.monotonic() - latest < TYPING_SECONDS else 0


pace = Pace()
