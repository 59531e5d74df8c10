"""What a note, a rest or a chord spells, whatever its key and its place."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from . import tokens
from .context import WHOLE, Context

Tone = tuple[int, int, int | None, int, bool]  # step, length, accidental, offset in the token, tied

_OCTAVES = ("", ",", ",,", ",,,", "'", "''")
_PITCHES = {
    name: tokens.pitch_at(name) for name in map("".join, product(("", *"^_="), "CDEFGABcdefgabzx", _OCTAVES))
}
_STEPS = {
    name: step for name, (step, _) in _PITCHES.items() if step is not None and name[0] in "CDEFGABcdefgab"
}
_NAME = re.compile(r".[,']*")
_LENGTHS = {length: tokens.fraction(length) for length in ("", "/", "/2", "/4", "3/2", *"123468")}
# For the usual L: fields, the length, step and size of each common note's token.
COMMON_NOTES = {
    unit: {
        name + length + space: (unit * above // below, step, len(name + length + space))
        for name, step in _STEPS.items()
        for length, (above, below) in _LENGTHS.items()
        for space in ("", " ")
    }
    for unit in (WHOLE // 4, WHOLE // 8, WHOLE // 16)
}


@dataclass(slots=True)
class Chord:
    """A note is a chord of one tone, and a rest of none."""

    length: int
    tones: list[Tone]
    extras: list[tuple[str, int]]  # other tokens within it, and their offsets
    slip: str = ""


def common_note(text: str, unit: int) -> tuple[int, int] | None:
    """The length and step of a note that needs only looking up."""
    name = text.rstrip("0123456789/")
    step, fraction = _STEPS.get(name), _LENGTHS.get(text[len(name) :])
    if step is None or fraction is None or unit % fraction[1]:
        return None
    return unit * fraction[0] // fraction[1], step


def common_chord(text: str, unit: int) -> tuple[int, list[tuple[int, int]]] | None:
    """Likewise a chord's length, and each step with its offset."""
    inside, _, length = text.partition("]")
    fraction, tones, offset = _LENGTHS.get(length), [], 1
    if fraction is None or unit % fraction[1]:
        return None
    for name in _NAME.findall(inside, 1):
        if name not in _STEPS:
            return None
        tones.append((_STEPS[name], offset))
        offset += len(name)
    return (unit * fraction[0] // fraction[1], sorted(tones)) if tones else None


def note_of(text: str, unit: int, context: Context) -> Chord:
    chord = Chord(0, [], [])
    _add(chord, text, 0, unit, 1, context)
    return chord


def chord_of(text: str, unit: int, context: Context) -> Chord:
    chord = Chord(0, [], [])
    inside, _, length = text[1:].rpartition("]" if text[0] == "[" else "+")
    above, below = _LENGTHS.get(length) or _fraction(chord, length)
    offset = 1
    for token in tokens.TOKEN.findall(inside):
        kind = "note" if token in _PITCHES else tokens.kind_of(token)
        if kind == "note":
            _add(chord, token.rstrip(" "), offset, unit * above, below, context)
        elif kind == "tie" and chord.tones:
            chord.tones[-1] = (*chord.tones[-1][:4], True)
        elif kind not in ("slur", "layout"):
            chord.extras.append((token.rstrip(" "), offset))
        offset += len(token)
    return chord


def grace_accidentals(text: str) -> Iterator[tuple[int, int]]:
    for token in tokens.TOKEN.findall(text[1:-1]):
        step, accidental = tokens.pitch_at(token)
        if step is not None and accidental is not None:
            yield step, accidental


def _add(chord: Chord, note: str, offset: int, unit: int, divisor: int, context: Context) -> None:
    name = note.rstrip("0123456789/")
    written = note[len(name) :]
    step, accidental = _PITCHES.get(name) or tokens.pitch_at(name)
    above, below = _LENGTHS.get(written) or _fraction(chord, written)
    length = context.ticks(unit * above, divisor * below)
    chord.length = chord.length or length
    if step is None:
        chord.slip = "This note is beyond any instrument, and is read as a rest. Write fewer octave signs."
    elif step != tokens.REST:
        context.may_leave_midi |= not 7 <= step < 70
        chord.tones.append((step, length, accidental, offset, False))


def _fraction(chord: Chord, written: str) -> tuple[int, int]:
    above, below = tokens.fraction(written)
    if above and below:
        return above, below
    chord.slip = "A length cannot have a 0 above or below the line. Write one such as C2 or C/2."
    return 1, 1
