"""Read lines of music on to their staves.

A piece has thousands of tokens and few spellings, so each spelling is worked out once, and the commonest are
dealt with in one loop, without a call.
"""

from collections.abc import Iterator
from typing import Any

from ..score import Bar
from . import actions, chords, limits, slips, tokens
from .context import Context
from .fields import Fields
from .staff import Staff

_PLAIN_BARLINES = frozenset({"|", "| "})
# By spelling: the length, step and size of notes without an accidental, and what any other token does.
_Known = tuple[dict[str, tuple[int, int, int]], dict[str, tuple[actions.Action, Any]]]


class Music:
    def __init__(self, context: Context, fields: Fields) -> None:
        self.context = context
        self.fields = fields
        self._known: dict[int, _Known] = {}  # by unit length
        self._switches: dict[str, Staff] = {}  # by tokens such as [V:1]
        self._idle: set[str] = set()  # slurs and layout, which change no note

    def read(self, line: str, at: int) -> None:
        self.context.score.characters += len(line) - line.count(" ")
        if "b" in line:
            for message, offset in slips.flats(line):
                self.context.report(message, at + offset)
        if not self.context.symbols.macros:
            self._scan(line, at)
            return
        for piece, offset, from_macro in self.context.symbols.expand(line):
            for part in tokens.TOKEN.findall(piece) if from_macro else [piece]:
                self._scan(part, at + offset)

    def _scan(self, line: str, at: int) -> None:
        found = tokens.TOKEN.findall(line)
        remaining = iter(found)
        # Fields that open the line come first, as music before any V: makes a voice of its own.
        for token in found:
            if token not in self._switches and (token[2:3] != ":" or tokens.kind_of(token) != "field"):
                break
            at = self._field(next(remaining), at)
        else:
            return
        while field := self._until_field(self.fields.staff(at), remaining, at):
            at = self._field(*field)

    def _field(self, token: str, at: int) -> int:
        self.context.score.characters -= len(token) - token.count(" ")
        if token in self._switches:
            self.fields.current = self._switches[token]
        else:
            value = token.rstrip(" ")[3:-1].strip()
            self.fields.read(token[1], value, at)
            if token[1] == "V" and value in self.fields.staves:
                self._switches[token] = self.fields.staves[value]
        return at + len(token)

    def _until_field(self, staff: Staff, remaining: Iterator[str], at: int) -> tuple[str, int] | None:
        if staff.unit not in self._known:
            self._known[staff.unit] = chords.COMMON_NOTES.get(staff.unit, {}).copy(), {}
        plain, others = self._known[staff.unit]
        idle, stretches, ticks = self._idle, staff.stretches, self.context.ticks
        plain_note = plain.get
        time, length, pitches, notes = staff.time, staff.length, staff.pitches, staff.notes
        if time == staff.start:
            staff.at = at
        field = None
        try:
            for token in remaining:
                if note := plain_note(token):
                    length, step, size = note
                    if stretches:
                        above, below = stretches.pop()
                        length *= above
                        length = ticks(length, below) if length % below or above > below else length // below
                    notes.append((time, length, pitches[step], at))
                    time += length
                    at += size
                elif token in _PLAIN_BARLINES and notes and not (staff.unsorted or staff.overlaid):
                    start = staff.start
                    staff.bars.append(Bar(start, time - start, staff.full, notes, staff.at, at + 1))
                    staff.at = at = at + len(token)
                    staff.start, staff.full, length = time, staff.next_full, 0
                    staff.notes = notes = []
                    staff.pitches = pitches = staff.scale
                elif token in idle:
                    at += len(token)
                elif todo := others.get(token) or self._learn(token, staff.unit):
                    staff.time, staff.length = time, length
                    todo[0](staff, todo[1], at)
                    time, length, pitches, notes = staff.time, staff.length, staff.pitches, staff.notes
                    at += len(token)
                elif token in idle:
                    at += len(token)
                else:
                    field = token, at
                    break
        except limits.Refusal as refusal:
            raise limits.Refusal(refusal.message, at) from None
        staff.time, staff.length, staff.end = time, length, at
        return field

    def _learn(self, token: str, unit: int) -> tuple[actions.Action, Any] | None:
        """None for a field, or for a token that does nothing."""
        plain, others = self._known[unit]
        text = token.rstrip(" ")
        if text[:1] == "[" and (chord := chords.common_chord(text, unit)):
            others[token] = actions.plain_sound, chord
            return others[token]
        if common := chords.common_note(text, unit):
            length, step = common
            plain[token] = length, step, len(token)
            return actions.plain_sound, (length, [(step, 0)])
        kind = tokens.kind_of(token)
        if kind == "note":
            note = chords.note_of(text, unit, self.context)
            if note.slip or text[0] in "^_=":
                others[token] = actions.sound, note
            else:
                others[token] = actions.plain_sound, (note.length, [(tone[0], 0) for tone in note.tones])
                if note.tones:
                    plain[token] = note.length, note.tones[0][0], len(token)
        elif kind == "chord":
            others[token] = actions.sound, chords.chord_of(text, unit, self.context)
        elif kind in actions.BY_KIND:
            others[token] = actions.BY_KIND[kind], text
        elif kind != "field":
            self._idle.add(token)
        return others.get(token)
