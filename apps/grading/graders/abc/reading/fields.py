"""Apply fields, in the header, in the body or inline, and keep track of the current voice."""

import re
from fractions import Fraction
from typing import ClassVar

from ..score import Key, Meter, Tempo, Voice
from . import keys, limits, slips, timing
from .context import Context
from .staff import Staff

MIDI = re.compile(r"MIDI[ =]++(program|channel)[ =]++([0-9]{1,3})\b(?: ++([0-9]{1,3})\b)?")
REACH = re.compile(r"propagate-accidentals ++(not|octave|pitch)")
_DRUM_CHANNEL = 10


class Fields:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.staves: dict[str, Staff] = {}
        self.has_key = False
        self.order: tuple[str, int] | None = None  # of the header's P:, and where that is
        self.parts: dict[str, int] = {}  # when each begins, as written
        self.tempo: Tempo | None = None
        # Holds what every voice starts with. Fields go to it until the body names a voice or has music.
        self._header = Staff(context, Voice("", 0))
        self._key_at = context.score.at
        self.current: Staff | None = None
        self._declared: Staff | None = None  # the header's last voice, which its %%MIDI lines are about
        self._programs: dict[int, int] = {}  # by channel

    def read(self, letter: str, value: str, at: int) -> None:
        if reader := self._READERS.get(letter):
            try:
                reader(self, value, at)
            except limits.Refusal as refusal:
                raise limits.Refusal(refusal.message, at) from None
        elif letter in "klqvxtp":
            self.context.report(f"{letter}: is no field, so it is passed over. Write {letter.upper()}:.", at)

    def staff(self, at: int) -> Staff:
        """The one that music goes to."""
        if self.current is None:
            self.current = next(iter(self.staves.values()), None) or self._named("1", at)
        if not self.current.begun:
            self._begin(self.current)
        return self.current

    def finish(self) -> None:
        for place, staff in enumerate(self.staves.values(), 1):
            if not staff.begun:
                self._begin(staff)
            voice, named = staff.voice, staff.properties
            voice.name = named.get("name") or named.get("subname") or staff.words
            voice.percussion |= (staff.channel or self._header.channel) == _DRUM_CHANNEL
            if voice.program is None:
                voice.program = self._programs.get(staff.channel or place, self._header.voice.program)

    def _target(self, at: int) -> Staff:
        return self._header if self.current is None else self.staff(at)

    def _named(self, name: str, at: int) -> Staff:
        if name not in self.staves:
            if len(self.staves) == limits.VOICE_LIMIT:
                raise limits.Refusal(
                    f"The tune is past the limit of {limits.VOICE_LIMIT} voices. Write fewer."
                )
            self.staves[name] = Staff(self.context, Voice(name, at))
        return self.staves[name]

    def _begin(self, staff: Staff) -> None:
        header = self._header
        staff.begun, staff.signature, staff.unit = True, header.signature, self._header_unit()
        staff.properties = header.properties | staff.properties
        staff.tune()
        self._record_key(staff, self._key_at)
        if header.meter:
            staff.set_meter(header.meter)

    def _header_unit(self) -> int:
        meter = self._header.meter
        short = meter is not None and 0 < 4 * meter.beats < 3 * meter.unit
        return self._header.unit or self.context.whole // (16 if short else 8)

    def _record_key(self, staff: Staff, at: int) -> None:
        key = staff.signature
        staff.record(Key(key.tonic, key.mode, key.fifths, key.name, staff.time, at))

    def _key(self, value: str, at: int) -> None:
        if not self.has_key and self.current is not None:
            self.context.report("The K: field ends the header. Put it before the first music.", at)
        staff = self._target(at)
        signature, found = keys.key_of(value, staff.signature)
        if found.slip:
            self.context.report(found.slip, at)
        staff.properties |= found.known
        staff.signature = signature or staff.signature
        if staff is self._header:
            staff.unit, self._key_at, self._declared = self._header_unit(), at, None
        else:
            staff.tune()
            if signature:
                self._record_key(staff, at)
        self.has_key = True

    def _meter(self, value: str, at: int) -> None:
        if meter := timing.meter_of(value):
            staff = self._target(at)
            staff.set_meter(Meter(*meter, staff.time, at))
        else:
            self.context.report("This is not a meter. Write one such as M:4/4, M:6/8 or M:C.", at)

    def _unit(self, value: str, at: int) -> None:
        if unit := timing.unit_of(value):
            self._target(at).unit = self.context.ticks(self.context.whole * unit[0], unit[1])
        else:
            self.context.report("This is not a unit length. Write one such as L:1/8.", at)

    def _tempo(self, value: str, at: int) -> None:
        staff, whole = self._target(at), self.context.whole
        found = timing.tempo_of(value, Fraction(staff.unit or self._header_unit(), whole))
        if not found:
            if timing.unquoted(value):
                self.context.report("This is not a tempo. Write a beat and a rate, as in Q:1/4=120.", at)
            return
        bpm, beat = found
        if beat is None:
            self.context.report(f"This tempo names no beat. Write Q:1/4={bpm:g} for quarter notes.", at)
        ticks = self.context.ticks(whole * beat.numerator, beat.denominator) if beat else None
        if staff is self._header:
            self.tempo = Tempo(bpm, ticks, 0, at)
        else:
            staff.record(Tempo(bpm, ticks, staff.time, at))

    def _voice(self, value: str, at: int) -> None:
        name, _, rest = value.partition(" ")
        if not name:
            self.context.report("This V: field names no voice. Write V:1.", at)
            return
        staff = self._named(name, at)
        if self.has_key or self.current or self.context.text[at : at + 1] == "[":
            self.current = staff
        else:
            self._declared = staff
        if not rest:
            return
        found = keys.properties_of(rest)
        words = " ".join(found.words)
        if "|" in words:
            found.slip = (
                f"Music on the line of a V: field is not read. Write [V:{slips.shown(name)}] before it."
            )
        elif words and staff.words not in ("", words):
            one, other = slips.shown(name), slips.shown(words)
            found.slip = (
                f"A voice's id ends at the first space, so this is the voice {one} again. "
                f'For another voice, write V:{one}{other.replace(" ", "")} name="{one} {other}".'
            )
        else:
            staff.words = staff.words or words
        if found.slip:
            self.context.report(found.slip, at)
        if not found.known.items() <= staff.properties.items():
            staff.properties |= found.known
            if staff.begun:
                staff.tune()

    def _part(self, value: str, at: int) -> None:
        if not self.has_key:
            order = timing.order_of(value)
            self.order = (order, at) if order else None
        elif re.match(r"[A-Z]\b", value):
            self.parts.setdefault(value[0], self._target(at).time)

    def _instruction(self, value: str, at: int) -> None:
        if found := REACH.match(value):
            self.context.accidentals_reach = found[1]
        elif found := MIDI.match(value):
            staff = self.current or self._declared or self._header
            number = int(found[3] or found[2])
            if found[1] == "channel":
                staff.channel = int(found[2])
            elif number > 127:
                self.context.report("There is no such MIDI program. Write one from 0 to 127.", at)
            elif found[3] and (staff is self._header or staff.voice.program is not None):
                self._programs[int(found[2])] = number
            elif staff.voice.program is None or not staff.time:
                staff.voice.program = number

    def _shorthand(self, value: str, at: int) -> None:
        if not self.context.symbols.define_shorthand(value):
            self.context.report("This defines no symbol. Write one such as U:W=!trill!.", at)

    def _macro(self, value: str, at: int) -> None:
        if not self.context.symbols.define_macro(value):
            self.context.report("m: defines a macro, as in m:~G2=GA/G/. For a meter, write M:.", at)

    # Not bound methods: their cycle would keep each tune in memory until a collection.
    _READERS: ClassVar = {
        "K": _key,
        "M": _meter,
        "L": _unit,
        "Q": _tempo,
        "V": _voice,
        "P": _part,
        "I": _instruction,
        "U": _shorthand,
        "m": _macro,
    }
