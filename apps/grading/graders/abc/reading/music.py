"""Read lines of music on to their staves.

A piece has thousands of tokens and few spellings, so each spelling is worked out once, and `scan` places
plain notes without a call.
"""

from collections.abc import Callable, Iterator
from typing import Any

from ..score import Mark
from . import limits, repeats, slips, tokens
from .chords import Chord, chord_of, grace_accidentals, note_of
from .context import Context
from .fields import Fields
from .staff import Staff

Action = Callable[[Staff, Any, int], None]
_NONE: dict[str, tuple[int, int, int]] = {}
_TUPLET_TIMES = {2: 3, 3: 2, 4: 3, 6: 2, 8: 3}


class Music:
    def __init__(self, context: Context, fields: Fields) -> None:
        self.context = context
        self.fields = fields
        # By unit length and then spelling: a plain note's length, step and size, or what else to do.
        self._known: dict[int, tuple[dict[str, tuple[int, int, int]], dict[str, tuple[Action, Any]]]] = {}

    def read(self, line: str, at: int) -> None:
        self.context.score.characters += len(line) - line.count(" ")
        for message, offset in slips.flats(line):
            self.context.report(message, at + offset)
        if not self.context.symbols.macros:
            self.scan(line, at)
            return
        for piece, offset, from_macro in self.context.symbols.expand(line):
            for part in tokens.TOKEN.findall(piece) if from_macro else [piece]:
                self.scan(part, at + offset)

    def scan(self, line: str, at: int) -> None:
        found = tokens.TOKEN.findall(line)
        remaining = iter(found)
        # Fields that open the line come first, lest they find a voice made for music that has none.
        for token in found:
            if token[2:3] != ":" or tokens.kind_of(token) != "field":
                break
            at = self._field(next(remaining), at)
        else:
            return
        while field := self._until_field(self.fields.staff(at), remaining, at):
            at = self._field(*field)

    def _field(self, token: str, at: int) -> int:
        self._not_music(None, token, at)
        self.fields.read(token[1], token.rstrip(" ")[3:-1].strip(), at)
        return at + len(token)

    def _until_field(self, staff: Staff, remaining: Iterator[str], at: int) -> tuple[str, int] | None:
        plain, others = self._known.setdefault(staff.unit, ({}, {}))
        if staff.time == staff.start:
            staff.at = at
        usable = _NONE if staff.tuplets or staff.broken else plain
        time, length, pitches, notes = staff.time, staff.length, staff.pitches, staff.notes
        began = at
        for token in remaining:
            if token in usable:
                length, step, size = usable[token]
                notes.append((time, length, pitches[step], at))
                time += length
                at += size
                continue
            staff.time, staff.length = time, length
            try:
                if token not in others:
                    if tokens.kind_of(token) == "field":
                        return token, at
                    others[token] = self._learn(token, staff.unit, plain)
                action, value = others[token]
                action(staff, value, at)
            except limits.Refusal as refusal:
                raise limits.Refusal(refusal.message, at) from None
            usable = _NONE if staff.tuplets or staff.broken else plain
            time, length, pitches, notes = staff.time, staff.length, staff.pitches, staff.notes
            at += len(token)
        staff.time, staff.length = time, length
        if at > began:
            staff.end = at
        return None

    def _learn(self, token: str, unit: int, plain: dict[str, tuple[int, int, int]]) -> tuple[Action, Any]:
        kind, text = tokens.kind_of(token), token.rstrip(" ")
        if kind in ("note", "chord"):
            chord = (note_of if kind == "note" else chord_of)(text, unit, self.context)
            if kind == "note" and chord.simple and chord.tones:
                plain[token] = chord.length, chord.tones[0][1], len(token)
            return self._sound, chord
        if kind == "barline":
            return self._barline, (repeats.signs_of(text), len(text), len(token))
        if kind in ("quoted", "decoration"):
            return self._mark, _meaning(text)
        return getattr(self, f"_{kind}"), text

    def _sound(self, staff: Staff, chord: Chord, at: int) -> None:
        time, notes = staff.time, staff.notes
        if chord.simple and not (staff.tuplets or staff.broken):
            pitches = staff.pitches
            for length, step, _, offset, _ in chord.tones:
                notes.append((time, length, pitches[step], at + offset))
            staff.unsorted |= pitches is not staff.scale
            staff.time, staff.length = time + chord.length, chord.length
            return
        for token, offset in chord.extras:
            self._within_chord(staff, token, at + offset)
        if chord.slip:
            self.context.report(chord.slip, at, foreign=1)
        if not chord.length:
            return
        above, below = staff.broken or (1, 1)
        staff.broken = None
        if staff.tuplets:
            for tuplet in staff.tuplets:
                above, below = above * tuplet[1], below * tuplet[0]
                tuplet[2] -= 1
            staff.tuplets = [tuplet for tuplet in staff.tuplets if tuplet[2]]
        ticks = self.context.ticks
        for length, step, accidental, offset, tied in chord.tones:
            pitch = staff.pitches[step] if accidental is None else staff.alter(step, accidental)
            notes.append(
                (time, length if above == below else ticks(length * above, below), pitch, at + offset)
            )
            if tied:
                staff.ties.append((len(staff.bars) - staff.revisited, time, at + offset))
        staff.unsorted |= len(chord.tones) > 1
        staff.length = chord.length if above == below else ticks(chord.length * above, below)
        staff.time = time + staff.length

    def _within_chord(self, staff: Staff, token: str, at: int) -> None:
        kind = tokens.kind_of(token)
        if kind in ("quoted", "decoration"):
            self._mark(staff, _meaning(token), at)
        else:
            {"shorthand": self._shorthand, "grace": self._grace}.get(kind, self._foreign)(staff, token, at)

    def _barline(
        self, staff: Staff, barline: tuple[list[tuple[str, frozenset[int]]], int, int], at: int
    ) -> None:
        signs, size, with_spaces = barline
        staff.close(at + size)
        staff.at = at + with_spaces
        for kind, passes in signs:
            staff.signs.append((len(staff.bars), kind, passes))

    def _mark(self, staff: Staff, meaning: tuple[str, bool, int], at: int) -> None:
        name, quoted, size = meaning
        self.context.score.characters -= size
        if name in slips.LEAPS:
            self.context.report(f"{name} is not played out. Write the bars again, or use |: and :|.", at)
        if quoted or name not in ("nil", "none"):
            staff.record(Mark(name, quoted, staff.time, at))

    def _shorthand(self, staff: Staff, sign: str, at: int) -> None:
        if meaning := self.context.symbols.shorthands.get(sign):
            name, quoted, _ = _meaning(meaning)
            self._mark(staff, (name, quoted, 0), at)
        else:
            self._foreign(staff, sign, at)

    def _tie(self, staff: Staff, _: str, at: int) -> None:
        index, tied = len(staff.bars) - staff.revisited, staff.last_notes()
        if not staff.length and staff.bars and staff.time == staff.start:
            index, tied = (
                index - 1,
                [note for note in staff.bars[-1].notes[-16:] if sum(note[:2]) == staff.time],
            )
        for onset, _length, _pitch, place in tied:
            staff.ties.append((index, onset, place))

    def _broken(self, staff: Staff, signs: str, at: int) -> None:
        if not staff.length or staff.broken:
            self.context.report(f"{signs} goes between two notes of a bar, as in A{signs}B.", at, len(signs))
            return
        below = 2 ** len(signs)
        first, second = (2 * below - 1, 1) if signs[0] == ">" else (1, 2 * below - 1)
        ticks = self.context.ticks
        if last := staff.last_notes():
            staff.notes[-len(last) :] = [(on, ticks(long * first, below), *rest) for on, long, *rest in last]  # type: ignore[misc]
        length = ticks(staff.length * first, below)
        staff.time += length - staff.length
        staff.length, staff.broken = length, (second, below)

    def _tuplet(self, staff: Staff, text: str, at: int) -> None:
        p, q, r = (limits.number(part or "0") for part in [*text[1:].split(":"), "", ""][:3])
        if p < 2 and not (p and q):
            self.context.report("A tuplet has two notes or more. Write (3ABC for a triplet.", at, len(text))
            return
        compound = staff.meter is not None and staff.meter.beats > 3 and staff.meter.beats % 3 == 0
        staff.tuplets = [*staff.tuplets[-2:], [p, q or _TUPLET_TIMES.get(p, 3 if compound else 2), r or p]]

    def _bars_rest(self, staff: Staff, text: str, at: int) -> None:
        count = limits.number(text[1:] or "1")
        self.context.written_bars.spend(count)
        if staff.time > staff.start and not staff.revisited:
            staff.close(at)
            staff.at = at
        for _ in range(count):
            staff.time += staff.full or self.context.whole
            if staff.overlaid_end is None and not staff.revisited:
                staff.close(at + len(text))
        staff.at = at + len(text)

    def _grace(self, staff: Staff, text: str, at: int) -> None:
        staff.voice.graces.append(at)
        for step, accidental in grace_accidentals(text):
            staff.alter(step, accidental)

    def _overlay(self, staff: Staff, text: str, at: int) -> None:
        staff.end = at
        staff.overlay(len(text))

    def _foreign(self, staff: Staff, text: str, at: int) -> None:
        self.context.report(slips.foreign(text, self.context.text, at), at, len(text) - text.count(" "))

    def _not_music(self, staff: Staff | None, text: str, at: int) -> None:
        self.context.score.characters -= len(text) - text.count(" ")

    def _slur(self, staff: Staff, text: str, at: int) -> None:
        """Changes no note."""

    _comment = _not_music
    _layout = _slur


def _meaning(text: str) -> tuple[str, bool, int]:
    """A mark's name, whether it is quoted, and how many of its characters are words and not music."""
    name = text[1:-1]
    if text[0] != '"':
        return name, False, 0
    return name[1:] if name[:1] in "^_<>@" else name, True, len(text) - text.count(" ")
