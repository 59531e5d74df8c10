"""One voice as it is written, before its repeats are played out and its ties joined."""

from dataclasses import dataclass, field
from operator import itemgetter

from ..score import Bar, Key, Mark, Meter, Note, Tempo, Voice
from . import keys, limits, tokens
from .context import Context
from .repeats import Sign

Event = Mark | Key | Meter | Tempo
IN_ORDER = itemgetter(0, 2, 1)


@dataclass(slots=True, eq=False)
class Staff:
    context: Context
    voice: Voice
    begun: bool = False
    properties: dict[str, str] = field(default_factory=dict)
    words: str = ""  # after its id
    channel: int | None = None
    signature: keys.Signature = field(default_factory=keys.Signature)
    unit: int = 0
    meter: Meter | None = None
    shift: int = 0
    scale: list[int] = field(default_factory=list)  # the pitch of each step under the key signature
    pitches: list[int] = field(default_factory=list)  # the same list, until the bar has an accidental

    bars: list[Bar] = field(default_factory=list)
    overlaid: bool = False
    # Each with the index of the bar that it is in, or comes before.
    events: list[tuple[int, Event]] = field(default_factory=list)
    ties: list[tuple[int, int, int]] = field(default_factory=list)  # then the note's onset and offset
    signs: list[Sign] = field(default_factory=list)

    # The bar being written.
    notes: list[Note] = field(default_factory=list)
    start: int = 0
    time: int = 0
    at: int = 0
    end: int = 0
    full: int = 0
    next_full: int = 0
    length: int = 0  # of the last note, chord or rest
    unsorted: bool = False
    overlays: int = 0
    overlaid_end: int | None = None  # where it had come to when an overlay began
    revisited: int = 0  # how many bars back an overlay has gone
    stretches: list[tuple[int, int]] = field(default_factory=list)  # of the coming notes, the next one last

    def tune(self) -> None:
        self.shift = keys.transposition_of(self.properties)
        self.context.may_leave_midi |= bool(self.shift)
        octave = [
            sum(pair) + self.shift for pair in zip(keys.SEMITONES, self.signature.alterations(), strict=True)
        ]
        self.pitches = self.scale = [c + pitch for c in range(0, 12 * tokens.OCTAVES, 12) for pitch in octave]
        if not self.time and not self.bars:
            self.voice.transposition = self.shift
            self.voice.clef = keys.clef_of(self.properties)
        self.voice.percussion |= keys.clef_of(self.properties) == "perc"

    def set_meter(self, meter: Meter) -> None:
        self.meter = meter
        self.next_full = self.context.ticks(self.context.whole * meter.beats, meter.unit)
        if self.time == self.start:
            self.full = self.next_full
        self.record(meter)

    def record(self, event: Event) -> None:
        self.events.append((len(self.bars) - self.revisited, event))

    def alter(self, step: int, accidental: int) -> int:
        """The pitch of a note with an accidental, which then holds to the end of the bar."""
        octave, letter = divmod(step, 7)
        lowest = keys.SEMITONES[letter] + accidental + self.shift
        reach = self.context.accidentals_reach
        if reach != "not":
            if self.pitches is self.scale:
                self.pitches = self.scale.copy()
            if reach == "pitch":
                self.pitches[letter::7] = range(lowest, lowest + 12 * tokens.OCTAVES, 12)
            else:
                self.pitches[step] = lowest + 12 * octave
        return lowest + 12 * octave

    def last_sound(self) -> int:
        """Where the note or chord that has just been written begins in `notes`."""
        notes, onset = self.notes, self.time - self.length
        first = len(notes)
        while first and notes[first - 1][0] == onset:
            first -= 1
        return first

    def stretch(self, count: int, above: int, below: int) -> None:
        """Multiply the lengths of the next `count` notes, for a tuplet or a broken rhythm."""
        stretches = self.stretches
        if not stretches:
            stretches += [(above, below)] * count
            return
        stretches[:0] = [(1, 1)] * (count - len(stretches))
        stretches[-count:] = [(above * over, below * under) for over, under in stretches[-count:]]
        if max(stretches[-1]) > limits.TICK_LIMIT:
            raise limits.Refusal("Tuplets and broken rhythms are nested past the limit here. Write fewer.")

    def overlay(self, count: int) -> None:
        """Go back by `count` bar lines."""
        if self.revisited:
            self._merge_back()
            self.revisited += count - (self.time == self.bars[-self.revisited].start)
        elif self.time == self.start and self.overlaid_end is None:
            self.revisited = count
        elif count > 1:
            self.close(self.end)
            self.revisited = count
        elif self.overlaid_end is None:
            self.overlaid_end = self.time
        self.revisited = min(self.revisited, len(self.bars))
        self.time = self.bars[-self.revisited].start if self.revisited else self.start
        self.pitches, self.length, self.unsorted = self.scale, 0, True
        self.overlays += 1
        self.overlaid = True
        if self.overlays > limits.OVERLAY_LIMIT:
            raise limits.Refusal(
                f"A bar is past the limit of {limits.OVERLAY_LIMIT} overlays. Use more voices."
            )

    def close(self, end: int) -> None:
        """End the bar, if anything in it takes time."""
        if self.revisited:
            self._merge_back()
            self.revisited -= 1
            self.time = self.bars[-self.revisited].start if self.revisited else self.start
        else:
            if self.overlaid_end is not None:
                self.time, self.overlaid_end = self.overlaid_end, None
            if self.time > self.start:
                if self.unsorted:
                    self.notes.sort(key=IN_ORDER)
                self.bars.append(Bar(self.start, self.time - self.start, self.full, self.notes, self.at, end))
                self.notes, self.start, self.unsorted, self.overlays = [], self.time, False, 0
        self.pitches, self.full, self.length = self.scale, self.next_full, 0

    def _merge_back(self) -> None:
        notes = self.bars[-self.revisited].notes
        notes += self.notes
        notes.sort(key=IN_ORDER)
        self.notes = []
