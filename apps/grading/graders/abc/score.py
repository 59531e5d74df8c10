"""A tune as the checks see it: repeats played out, ties joined, and time in whole numbers of ticks."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

# Onset, length, MIDI pitch, and where it is written. A plain tuple, as a piece has thousands.
Note = tuple[int, int, int, int]


@dataclass(slots=True)
class Bar:
    """One bar as played. The two halves of a bar that a repeat sign splits are one."""

    start: int
    length: int
    full: int  # the length that its meter asks for; 0 without a meter
    notes: list[Note]  # those that begin in it, by onset and then pitch
    at: int  # every `at` and `end` is an offset into the whole answer
    end: int


@dataclass(frozen=True, slots=True)
class Mark:
    """A decoration or quoted text. A shorthand has its long name: `T` is "trill", `~` is "roll"."""

    name: str  # without its ! or quotes, and an annotation without its placing sign
    quoted: bool
    onset: int
    at: int


@dataclass(frozen=True, slots=True)
class Key:
    tonic: int | None  # a pitch class; None for K:none
    mode: str  # "major", "minor", "dorian"…
    fifths: int  # sharps, or flats if negative
    name: str  # "Eb major"
    onset: int
    at: int


@dataclass(frozen=True, slots=True)
class Meter:
    beats: int  # 0 for M:none. C is 4/4, C| is 2/2 and (3+2+2)/8 is 7/8
    unit: int
    onset: int
    at: int


@dataclass(frozen=True, slots=True)
class Tempo:
    bpm: float
    beat: int | None  # in ticks; None for a bare number, as in Q:120
    onset: int
    at: int


@dataclass
class Voice:
    id: str
    at: int  # where it is first named
    name: str = ""  # name=, else subname=, else the words after the id that are no property
    clef: str = ""
    program: int | None = None  # of %%MIDI program, from 0
    percussion: bool = False  # clef=perc, K:perc or %%MIDI channel 10
    transposition: int = 0  # semitones, at its start. Pitches are as they sound, and keys as written
    bars: list[Bar] = field(default_factory=list)
    written_bars: int = 0  # with no repeat played out
    notes: list[Note] = field(default_factory=list)  # of all its bars
    marks: list[Mark] = field(default_factory=list)  # as played
    graces: list[int] = field(default_factory=list)  # where each group of grace notes is written
    keys: list[Key] = field(default_factory=list)  # the one that it starts in, then each change
    meters: list[Meter] = field(default_factory=list)  # likewise; empty if there is no M:

    @cached_property
    def pitches(self) -> Counter[int]:
        """How many of its notes have each pitch."""
        return Counter([note[2] for note in self.notes])


@dataclass(frozen=True, slots=True)
class Problem:
    message: str  # says what to write instead
    at: int
    foreign: int = 0  # how many characters were not ABC
    fatal: bool = False  # there is no tune to grade: no K:, no notes, or past a limit


@dataclass
class Score:
    answer: str  # as it was handed in
    whole: int  # ticks in a whole note
    at: int = 0  # the tune is answer[at:end]
    end: int = 0
    voices: list[Voice] = field(default_factory=list)  # in order of first mention
    tempos: list[Tempo] = field(default_factory=list)  # by onset
    problems: list[Problem] = field(default_factory=list)
    characters: int = 0  # of music, without fields, comments and spaces
    foreign: int = 0  # of those, not ABC. Counted in full also when `problems` is cut short

    def place(self, at: int) -> tuple[int, int]:
        """The line and column of an offset, both from 1."""
        line = bisect_right(self._line_starts, at)
        return line, at - self._line_starts[line - 1] + 1

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\r\n?|\n", self.answer))]
