"""What each kind of token does to a staff."""

from collections.abc import Callable
from typing import Any

from ..score import Mark
from . import limits, repeats, slips, tokens
from .chords import Chord, grace_accidentals
from .staff import Staff

Action = Callable[[Staff, Any, int], None]  # given what the token spells, and its offset
_TUPLET_TIMES = {2: 3, 3: 2, 4: 3, 6: 2, 8: 3}


def sound(staff: Staff, chord: Chord, at: int) -> None:
    for token, offset in chord.extras:
        kind = tokens.kind_of(token)
        action = BY_KIND[kind] if kind in ("quoted", "decoration", "shorthand", "grace") else _foreign
        action(staff, token, at + offset)
    if chord.slip:
        staff.context.report(chord.slip, at, foreign=1)
    if not chord.length:
        return
    time, notes, ticks = staff.time, staff.notes, staff.context.ticks
    above, below = staff.stretches.pop() if staff.stretches else (1, 1)
    lowest = -1000
    for step, length, accidental, offset, tied in chord.tones:
        pitch = staff.pitches[step] if accidental is None else staff.alter(step, accidental)
        notes.append((time, length if above == below else ticks(length * above, below), pitch, at + offset))
        if tied:
            staff.ties.append((len(staff.bars) - staff.revisited, time, at + offset))
        if pitch <= lowest:
            staff.unsorted = True
        lowest = pitch
    staff.length = chord.length if above == below else ticks(chord.length * above, below)
    staff.time = time + staff.length


def plain_sound(staff: Staff, chord: tuple[int, list[tuple[int, int]]], at: int) -> None:
    """A shorter way for a note, chord or rest that has only steps and one length."""
    length, tones = chord
    if staff.stretches:
        above, below = staff.stretches.pop()
        length = staff.context.ticks(length * above, below)
    time, pitches = staff.time, staff.pitches
    for step, offset in tones:
        staff.notes.append((time, length, pitches[step], at + offset))
    if pitches is not staff.scale or staff.signature.explicit:
        staff.unsorted = True
    staff.time, staff.length = time + length, length


def _barline(staff: Staff, text: str, at: int) -> None:
    staff.close(at + len(text))
    for kind, passes in repeats.signs_of(text):
        staff.signs.append((len(staff.bars), kind, passes))
    staff.at = at + len(text)
    staff.at += staff.context.text.startswith(" ", staff.at)


def _mark(staff: Staff, text: str, at: int) -> None:
    name, quoted = text[1:-1], text[0] == '"'
    if quoted and name[:1] in "^_<>@":
        name = name[1:]
    if name in slips.LEAPS:
        staff.context.report(f"{name} is not played out. Write the bars again, or use |: and :|.", at)
    if quoted or name not in ("nil", "none"):
        staff.record(Mark(name, quoted, staff.time, at))


def _quoted(staff: Staff, text: str, at: int) -> None:
    _not_music(staff, text, at)
    _mark(staff, text, at)


def _shorthand(staff: Staff, sign: str, at: int) -> None:
    if meaning := staff.context.symbols.shorthands.get(sign):
        _mark(staff, meaning, at)
    else:
        _foreign(staff, sign, at)


def _tie(staff: Staff, _: str, at: int) -> None:
    index = len(staff.bars) - staff.revisited
    if staff.length:
        tied = staff.notes[staff.last_sound() :]
    else:  # as in C|-C
        index -= 1
        tied = [note for bar in staff.bars[-1:] for note in bar.notes[-16:] if sum(note[:2]) == staff.time]
    for note in tied:
        staff.ties.append((index, note[0], note[3]))


def _broken(staff: Staff, signs: str, at: int) -> None:
    if not staff.length:
        staff.context.report(f"{signs} goes between two notes of a bar, as in A{signs}B.", at, len(signs))
        return
    below = 2 ** len(signs)
    first, second = (2 * below - 1, 1) if signs[0] == ">" else (1, 2 * below - 1)
    notes, ticks = staff.notes, staff.context.ticks
    for index in range(staff.last_sound(), len(notes)):
        onset, length, pitch, place = notes[index]
        notes[index] = onset, ticks(length * first, below), pitch, place
    length = ticks(staff.length * first, below)
    staff.time += length - staff.length
    staff.length = length
    staff.stretch(1, second, below)


def _tuplet(staff: Staff, text: str, at: int) -> None:
    p, q, r = (3, 2, 3) if text == "(3" else (limits.number(n or "0") for n in f"{text[1:]}::".split(":")[:3])
    if p < 2 and not (p and q):
        staff.context.report("A tuplet has two notes or more. Write (3ABC for a triplet.", at, len(text))
        return
    if not q:
        compound = staff.meter is not None and staff.meter.beats > 3 and staff.meter.beats % 3 == 0
        q = _TUPLET_TIMES.get(p, 3 if compound else 2)
    if (r or p) > limits.TUPLET_LIMIT:
        raise limits.Refusal(
            f"This tuplet is past the limit of {limits.TUPLET_LIMIT} notes. Write a shorter one."
        )
    staff.stretch(r or p, q, p)


def _bars_rest(staff: Staff, text: str, at: int) -> None:
    count = limits.number(text[1:] or "1")
    staff.context.written_bars.spend(count)
    in_overlay = staff.revisited or staff.overlaid_end is not None
    if staff.time > staff.start and not in_overlay:
        staff.close(at)
        staff.at = at
    for _ in range(count):
        staff.time += staff.full or staff.context.whole
        if not in_overlay:
            staff.close(at + len(text))
    staff.length = 0
    if not in_overlay:
        staff.at = at + len(text)


def _grace(staff: Staff, text: str, at: int) -> None:
    staff.voice.graces.append(at)
    for step, accidental in grace_accidentals(text):
        staff.alter(step, accidental)


def _overlay(staff: Staff, text: str, at: int) -> None:
    staff.end = at
    staff.overlay(len(text))


def _foreign(staff: Staff, text: str, at: int) -> None:
    staff.context.report(slips.foreign(text, staff.context.text, at), at, len(text) - text.count(" "))


def _not_music(staff: Staff, text: str, at: int) -> None:
    staff.context.score.characters -= len(text) - text.count(" ")


BY_KIND: dict[str, Action] = {
    "barline": _barline,
    "quoted": _quoted,
    "decoration": _mark,
    "shorthand": _shorthand,
    "tie": _tie,
    "broken": _broken,
    "tuplet": _tuplet,
    "bars_rest": _bars_rest,
    "grace": _grace,
    "overlay": _overlay,
    "comment": _not_music,
    "foreign": _foreign,
}
