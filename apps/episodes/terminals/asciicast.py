"""A recording in the asciicast v2 format."""

import codecs
import json
from collections.abc import Iterable, Iterator
from itertools import groupby

from apps.episodes.models import Terminal
from apps.episodes.terminals import chunks
from apps.episodes.terminals.recording import INPUT, OUTPUT, RESIZE, THIN_LIMIT, Frame, Latest


def lines(terminal: Terminal, *, thin: bool = False) -> Iterator[str]:
    """`thin` keeps only the end of each second's output, so that a browser can play a flood."""
    frames = chunks.read_on(list(terminal.chunks.all()))
    header = {
        "version": 2,
        "width": Terminal.COLUMNS,
        "height": Terminal.ROWS,
        "timestamp": int(terminal.created_at.timestamp()),
        "env": {"TERM": "xterm-256color"},
    }
    return _events(header, _thinned(frames) if thin else frames)


def _events(header: dict[str, object], frames: Iterable[Frame]) -> Iterator[str]:
    yield json.dumps(header) + "\n"
    # A character can be split between two frames.
    decoders = {kind: codecs.getincrementaldecoder("utf-8")("replace") for kind in (OUTPUT, INPUT, RESIZE)}
    latest = 0.0
    for frame in frames:
        latest = max(latest, frame.time)
        if text := decoders[frame.kind].decode(frame.data):
            yield json.dumps([round(latest, 3), frame.kind.decode(), text], ensure_ascii=False) + "\n"


def _thinned(frames: Iterable[Frame]) -> Iterator[Frame]:
    shown = (frame for frame in frames if frame.kind != INPUT)
    for (_, kind), second in groupby(shown, key=lambda frame: (int(frame.time), frame.kind)):
        if kind != OUTPUT:
            yield from second
            continue
        latest = Latest()
        for frame in second:
            latest.add(frame, THIN_LIMIT)
        yield from latest.frames()
