"""The marks that `sandboxes/shell/marks.sh` puts in a terminal's output, and finding them in a recording.

A mark is `ESC ]133;KIND;FIELD;…;LENGTH;KEY BEL`. Fields are percent-encoded. The length, of everything before
it, shows whether another program's output fell inside. The key is the sandbox's own, so output that merely
looks like a mark is not taken for one.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from apps.episodes.terminals.recording import OUTPUT, Frame
from apps.sandboxes.box import MIB

# A shell numbers its commands from 1. An entry is a line of `history`.
BEGIN = "C"  # number, status of the one before if no prompt came between, folder, variables, entry
END = "D"  # status, number
LATE = "E"  # status, folder, entry: a line whose beginning was not marked
PROMPT = "A"  # number
UNMARKED = "U"  # number: a prompt after which the shell cannot mark anything
EXITED = "X"  # the shell's status, if it is known
CUT = "G"  # the recorder was away
FIELDS = {BEGIN: 5, END: 2, LATE: 3, PROMPT: 1, UNMARKED: 1, EXITED: 1, CUT: 0}

OPENING = b"\x1b]133;"
LONGEST = 4 * MIB
_INSIDE = rb"[^\x07\x1b\r\n]"
_UNFINISHED = re.compile(rb"\x1b(?:\](?:1(?:3(?:3(?:;%s*)?)?)?)?)?" % _INSIDE)


class Mark(NamedTuple):
    time: float
    kind: str
    fields: list[str]


def written(key: str, kind: str, *plain_fields: str) -> bytes:
    text = "".join(f"{field};" for field in (kind, *plain_fields))
    return OPENING + f"{text}{len(text)};{key}\a".encode()


def separated(frames: Iterable[Frame], key: str) -> Iterator[Frame | Mark]:
    """The frames, with each mark taken out of the output and put in its place among them."""
    pattern = re.compile(rb"\x1b\]133;(%s*;)(\d{1,9});%s\x07" % (_INSIDE, key.encode()))
    held = Frame(0, OUTPUT, b"")
    for frame in frames:
        if frame.kind != OUTPUT:
            yield frame
            continue
        data, done = held.data + frame.data, 0
        for found in pattern.finditer(data):
            yield frame._replace(data=data[done : found.start()])
            done = found.end()
            kind, *fields = (unquote_to_bytes(each).decode(errors="replace") for each in found[1].split(b";"))
            if len(found[1]) == int(found[2]) and FIELDS.get(kind) == len(fields) - 1:
                yield Mark(frame.time, kind, fields[:-1])
        last = data.rfind(b"\x1b", max(done, len(data) - LONGEST))
        end = last if last >= 0 and _UNFINISHED.fullmatch(data, last) else len(data)
        yield frame._replace(data=data[done:end])
        held = frame._replace(data=data[end:])
    yield held
