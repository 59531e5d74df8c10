import re

KEPT = 256 * 1024
ALTERNATE = ("47", "1047", "1049")
_MODE = re.compile(rb"\x1b\[\?([0-9;]{1,24})([hl])")
_BOUNDARY = re.compile(rb"[\n\x1b]")
_LONGEST_MODE = 28
# Cursor keys, wrapping, the cursor, the alternate screen, the mouse, focus reports and bracketed paste.
_REMEMBERED = {"1", "7", "25", *ALTERNATE, "1000", "1002", "1003", "1004", "1006", "2004"}


class Screen:
    """Enough of a terminal's recent output to draw it again in a new tab."""

    def __init__(self, modes: dict[str, bool] | None = None) -> None:
        # A full-screen program sets its modes once, perhaps long before the output that is kept.
        self.modes = dict(modes or {})
        self._tail = bytearray()
        self._cut = False

    def feed(self, data: bytes) -> None:
        self._tail += data
        start = max(len(self._tail) - len(data) - _LONGEST_MODE, 0)
        if self._tail.find(b"\x1b", start) >= 0:
            self.modes.update(_modes_in(bytes(self._tail[start:])))
        if len(self._tail) > KEPT:
            del self._tail[:-KEPT]
            self._cut = True

    @property
    def is_alternate(self) -> bool:
        return self.modes.get("1049", False)

    def replay(self) -> bytes:
        boundary = _BOUNDARY.search(self._tail, 0, 4096) if self._cut else None
        tail = bytes(self._tail[boundary.start() if boundary else 0 :])
        repeated = _modes_in(tail)
        earlier = (f"\x1b[?{n}{'h' if on else 'l'}" for n, on in self.modes.items() if n not in repeated)
        return "".join(earlier).encode() + tail


def _modes_in(output: bytes) -> dict[str, bool]:
    return {
        "1049" if number in ALTERNATE else number: action == b"h"
        for numbers, action in _MODE.findall(output)
        for number in numbers.decode().split(";")
        if number in _REMEMBERED
    }
