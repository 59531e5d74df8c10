"""What a note, a rest or a chord spells, whatever its key and its place."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import itemgetter

from . import tokens
from .context import Context

Tone = tuple[int, int, int | None, int, bool]  # length, step, accidental, offset in the token, tied


@dataclass(slots=True)
class Chord:
    """A note is a chord of one tone, and a rest of none."""

    length: int = 0
    tones: list[Tone] = field(default_factory=list)
    extras: list[tuple[str, int]] = field(default_factory=list)  # other tokens within it, and their offsets
    slip: str = ""
    simple: bool = False  # there is nothing to it but steps and a length


def note_of(text: str, unit: int, context: Context) -> Chord:
    chord = Chord()
    _add(chord, text, 0, unit, 1, context)
    chord.simple = not chord.slip and text[0] not in "^_="
    return chord


def chord_of(text: str, unit: int, context: Context) -> Chord:
    chord = Chord()
    inside, _, length = text[1:].rpartition("]" if text[0] == "[" else "+")
    above, below = _fraction(chord, length)
    offset, simple = 1, True
    for token in tokens.TOKEN.findall(inside):
        if token[0] in "ABCDEFGabcdefg":
            _add(chord, token, offset, unit * above, below, context)
        elif (kind := tokens.kind_of(token)) == "note":
            _add(chord, token, offset, unit * above, below, context)
            simple = False
        elif kind == "tie" and chord.tones:
            chord.tones[-1], simple = (*chord.tones[-1][:4], True), False
        elif kind not in ("slur", "layout"):
            chord.extras.append((token.rstrip(" "), offset))
        offset += len(token)
    chord.simple = simple and bool(chord.length) and not chord.extras and not chord.slip
    chord.tones.sort(key=itemgetter(1, 0))
    return chord


def grace_accidentals(text: str) -> Iterator[tuple[int, int]]:
    for token in tokens.TOKEN.findall(text[1:-1]):
        step, accidental, _ = tokens.spelling(token)
        if step is not None and step != tokens.REST and accidental is not None:
            yield step, accidental


def _add(chord: Chord, note: str, offset: int, unit: int, divisor: int, context: Context) -> None:
    step, accidental, written = tokens.spelling(note)
    above, below = _fraction(chord, written)
    length = context.ticks(unit * above, divisor * below)
    chord.length = chord.length or length
    if step is None:
        chord.slip = "This note is beyond any instrument, and is read as a rest. Write fewer octave signs."
    elif step != tokens.REST:
        chord.tones.append((length, step, accidental, offset, False))


def _fraction(chord: Chord, written: str) -> tuple[int, int]:
    above, below = tokens.fraction(written)
    if above and below:
        return above, below
    chord.slip = "A length cannot have a 0 above or below the line. Write one such as C2 or C/2."
    return 1, 1
