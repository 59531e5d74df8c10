"""A recording split into commands, by its marks alone. What they do not tell is a caveat, and not guessed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from apps.episodes.models import Episode
from apps.episodes.terminals import chunks, marks
from apps.episodes.terminals.marks import Mark
from apps.episodes.terminals.plain import plain_text
from apps.episodes.terminals.recording import INPUT, OUTPUT, Frame

KEPT_BYTES = 256 * 1024  # of a command's output, before it is made plain
KEPT_CHARACTERS = 64_000
KEPT_KEYS = 4096
STOPPED_BY_KEY = (130, 131, 148)  # Ctrl-C, Ctrl-\ and Ctrl-Z

_ENTRY = re.compile(r" *\d+[ *] (.*)", re.DOTALL)
# What the terminal itself answers a program: its cursor, its kind, its focus and its colours.
_REPLIES = re.compile(rb"\x1b\[[?>]?[\d;]*(?:[RcnIO]|\$y)|\x1b[\]P][^\x07\x1b]*(?:\x07|\x1b\\)")

CAVEATS = {
    "unmarked": "The shell left no marks here, so this part of the terminal is not split into commands.",
    "no_line": "The shell's history was off, so it could not tell the command line.",
    "no_start": "The command's start was not marked, so its output cannot be told from the prompt and echo.",
    "no_end": "The command's end was not marked: it ran on, its shell ended, or the mark was lost.",
    "cut": "The recording was cut while the command ran, so output may be missing.",
    "full_screen": "A full-screen program ran. Its drawing is left out, and what was done in it is unknown.",
    "keys": "Keys were typed while the command ran. A replay has no input.",
    "interrupted": "The command was interrupted. A replay would let it run on.",
}


@dataclass
class Command:
    """Or a stretch of a terminal that has no marks. Times are seconds since 1970."""

    terminal: int
    began: float
    ended: float = 0
    line: str | None = None
    folder: str = ""
    variables: str = ""  # shell lines that set what differed from a fresh shell
    exit_code: int | None = None
    output: str = ""
    screen: str = ""  # the prompt and echo, where the line or the start is not known
    keys: str = ""
    caveats: list[str] = field(default_factory=list)


def commands_of(episode: Episode) -> list[Command]:
    if episode.sandbox is None:
        return []
    found = []
    for terminal in episode.terminals.prefetch_related("chunks"):
        frames, origin = chunks.read(terminal.chunks.all()), terminal.created_at.timestamp()
        dated = (frame._replace(time=origin + frame.time) for frame in frames)
        found += split(dated, episode.sandbox.mark_key, terminal.number)
    return sorted(found, key=lambda command: command.began)


def split(frames: Iterable[Frame], key: str, terminal: int = 1) -> list[Command]:
    splitter = _Splitter(terminal)
    for piece in marks.separated(frames, key):
        splitter.take(piece)
    splitter.close(None)
    return splitter.found


class _Stretch:
    """The traffic between two marks."""

    def __init__(self) -> None:
        self.keys = b""
        self.entered: float | None = None  # when Enter was first pressed
        self._output = bytearray()
        self._dropped = False

    def add(self, frame: Frame) -> None:
        if frame.kind == OUTPUT:
            self._output += frame.data
            if len(self._output) > KEPT_BYTES:
                del self._output[:-KEPT_BYTES]
                self._dropped = True
        elif frame.kind == INPUT:
            self.keys = (self.keys + _REPLIES.sub(b"", frame.data))[:KEPT_KEYS]
            if self.entered is None and (b"\r" in frame.data or b"\n" in frame.data):
                self.entered = frame.time

    def text(self) -> tuple[str, bool]:
        text, full_screen = plain_text(bytes(self._output))
        if self._dropped or len(text) > KEPT_CHARACTERS:
            text = f"[The start of the output is left out.]\n{text[-KEPT_CHARACTERS:]}"
        return text, full_screen


class _Splitter:
    def __init__(self, terminal: int) -> None:
        self.found: list[Command] = []
        self._terminal = terminal
        self._stretch = _Stretch()
        self._running: Command | None = None
        self._number = 0  # of the shell's latest command
        self._entry = ""
        self._marking = True
        self._now = 0.0

    def take(self, piece: Frame | Mark) -> None:
        self._now = max(self._now, piece.time)
        if isinstance(piece, Frame):
            self._stretch.add(piece)
            return
        match piece.kind, piece.fields:
            case marks.BEGIN, [number, previous, folder, variables, entry]:
                self._begin(_whole(number), _whole(previous), folder, variables, entry)
            case marks.END, [status, number]:
                if _whole(number) == self._number and self._running:
                    self.close(_whole(status))
                else:
                    self._reach(_whole(number))
            case marks.LATE, [status, folder, entry]:
                self._late(_whole(status), folder, entry)
            case marks.PROMPT | marks.UNMARKED, [number]:
                self._reach(_whole(number))
                self._marking = piece.kind == marks.PROMPT
            case marks.EXITED, [status]:
                self.close(_whole(status))
                self._number, self._entry, self._marking = 0, "", True
            case marks.CUT, [] if self._running and "cut" not in self._running.caveats:
                self._running.caveats.append("cut")

    def close(self, exit_code: int | None) -> None:
        """End the running command, or else own up to lines that were entered and never marked."""
        if command := self._running:
            command.output, full_screen = self._stretch.text()
            command.ended, command.exit_code = self._now, exit_code
            command.keys = self._stretch.keys.decode(errors="replace")
            facts = {
                "no_end": exit_code is None,
                "full_screen": full_screen,
                "keys": self._stretch.keys.strip(b"\x03\x1a\x1c"),
                "interrupted": exit_code in STOPPED_BY_KEY,
            }
            command.caveats += [name for name, applies in facts.items() if applies]
        elif self._stretch.entered is not None:
            self._add_unmarked()
        self._running, self._stretch = None, _Stretch()

    def _reach(self, number: int | None) -> None:
        """The shell has finished so many commands."""
        lost = number is None or number > self._number
        if self._running:
            self.close(None)
        if lost or (not self._marking and self._stretch.entered is not None):
            self._add_unmarked()
        self._number, self._stretch = number or 0, _Stretch()

    def _begin(
        self, number: int | None, previous: int | None, folder: str, variables: str, entry: str
    ) -> None:
        # Without a prompt between them, a line that history skipped would be reported as the one before it.
        line = None if self._running and entry == self._entry else _line(entry)
        if self._running and number == self._number + 1:
            self.close(previous)
        echo = self._stretch
        self._reach(number and number - 1)
        self._number, self._entry, self._marking = number or 0, entry, True
        self._running = Command(self._terminal, self._now, line=line, folder=folder, variables=variables)
        if line is None:
            self._running.screen = echo.text()[0]
            self._running.caveats.append("no_line")
        self.found.append(self._running)

    def _late(self, status: int | None, folder: str, entry: str) -> None:
        line = _line(entry)
        # History also takes comments, and the lines of a command that was abandoned before it was whole.
        if line and not line.lstrip().startswith("#") and status != STOPPED_BY_KEY[0] and not self._running:
            began, screen = self._stretch.entered or self._now, self._stretch.text()[0]
            self.found.append(
                Command(
                    self._terminal,
                    began,
                    self._now,
                    line,
                    folder,
                    exit_code=status,
                    screen=screen,
                    caveats=["no_start"],
                )
            )
            self._stretch = _Stretch()

    def _add_unmarked(self) -> None:
        began, screen = self._stretch.entered or self._now, self._stretch.text()[0]
        self.found.append(Command(self._terminal, began, self._now, screen=screen, caveats=["unmarked"]))


def _line(entry: str) -> str | None:
    found = _ENTRY.fullmatch(entry)
    return found[1] if found else None


def _whole(text: str) -> int | None:
    return int(text) if re.fullmatch("[0-9]{1,9}", text) else None
