"""A score as the measures of texture see it: the voices that sound, and the role of each."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter, itemgetter, sub

from apps.grading.graders.abc.checks import Finding
from apps.grading.graders.abc.content.naming import Claim, claims_of, likeness
from apps.grading.graders.abc.content.texture.figures import steps
from apps.grading.graders.abc.score import Bar, Score, Voice
from apps.tasks.music.constraints import Constraints
from apps.tasks.music.instrument_table import INSTRUMENTS

FINDINGS = 3  # of one measure
# The opening, the layering and the thin middle silence a part for up to this much of a good piece.
MAY_REST = 0.6
_LEVEL_SAMPLES = 64
_PHRASE = 4  # bars
_NATURALS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}


@dataclass(frozen=True, slots=True)
class Reading:
    score: float
    detail: str
    findings: Sequence[Finding] = ()


class Strand:
    """A voice that has notes."""

    def __init__(self, voice: Voice, claim: Claim) -> None:
        self.voice, self.claim = voice, claim
        self.drums = any(row.percussion for row in claim.named)
        self.bass = bool(claim.instrument and "bass" in {claim.instrument.name, *claim.instrument.kinds})

    @cached_property
    def level(self) -> float:
        sample = self.voice.notes[:: len(self.voice.notes) // _LEVEL_SAMPLES | 1]
        return sum(map(itemgetter(2), sample)) / len(sample)

    @cached_property
    def first_bar(self) -> int:
        return next(index for index, bar in enumerate(self.voice.bars) if bar.notes)

    @cached_property
    def played(self) -> list[tuple[int, Bar]]:
        """The bars in which a note begins, by number, without the closing one."""
        return [(number, bar) for number, bar in enumerate(self.voice.bars[:-1], 1) if bar.notes]

    @cached_property
    def tune(self) -> dict[int, int]:
        """The highest pitch at each onset."""
        return {note[0]: note[2] for note in self.voice.notes}

    @cached_property
    def moves(self) -> list[int]:
        pitches = list(self.tune.values())
        return list(map(sub, pitches[1:], pitches))

    def tunefulness(self) -> dict[int, float]:
        """Of each phrase, by the index of its first bar: steps, different notes and varied bars.

        Chords count half, and a bass nothing, as it may well be busier than the tune.
        """
        bars, onsets, pitches = self.voice.bars, list(self.tune), list(self.tune.values())
        found, first = {}, 0
        for index in range(0, len(bars), _PHRASE):
            phrase = bars[index : index + _PHRASE]
            end = bisect_left(onsets, phrase[-1].start + phrase[-1].length, first)
            if line := pitches[first:end]:
                sizes = [len(bar.notes) for bar in phrase]
                points = steps(line) + len({pitch % 12 for pitch in line}) + 2 * len(set(sizes) - {0})
                found[index] = 0 if self.bass else points / (2 if sum(sizes) > 1.5 * len(line) else 1)
            first = end
        return found

    def share(self, count: float, of: int | None = None) -> float:
        """Of the bars that it plays. A few token bars are not the whole of a part."""
        return count / max(len(self.played) if of is None else of, (1 - MAY_REST) * len(self.voice.bars))

    def sounding(self, limit: int) -> set[int]:
        """The indexes of those of its first bars in which a note begins or is held."""
        found, until = set(), 0
        for index, bar in enumerate(self.voice.bars[:limit]):
            if bar.notes or until > bar.start:
                found.add(index)
            if bar.notes:
                until = max(until, bar.notes[-1][0] + bar.notes[-1][1])
        return found

    def findings(self, numbers: Sequence[int], message: str) -> list[Finding]:
        voice = self.voice
        return [Finding(message, voice.bars[n - 1].at, voice.id, n) for n in numbers[:FINDINGS]]


class Piece:
    def __init__(self, score: Score, constraints: Constraints) -> None:
        self.whole, self.constraints = score.whole, constraints
        pairs = zip(score.voices, claims_of(score.voices), strict=True)
        self.strands = [Strand(voice, claim) for voice, claim in pairs if voice.notes]

    @cached_property
    def pitched(self) -> list[Strand]:
        """From high to low. A bass is last even if it is written an octave above its sound."""
        return sorted((s for s in self.strands if not s.drums), key=lambda s: (s.bass, -s.level))

    @cached_property
    def key(self) -> tuple[int, bool] | None:
        """The brief's tonic, and whether it is minor."""
        tonic, _, mode = (self.constraints.key or "").partition(" ")
        if tonic[:1] not in _NATURALS:
            return None
        return (_NATURALS[tonic[0]] + tonic.count("#") - tonic.count("b")) % 12, mode == "minor"

    @cached_property
    def leaders(self) -> dict[int, Strand]:
        """Who has the tune, by the first bar of each phrase in which three voices play, or all there are."""
        phrases: dict[int, dict[Strand, float]] = {}
        for strand in self.pitched:
            for index, tunefulness in strand.tunefulness().items():
                phrases.setdefault(index + 1, {})[strand] = tunefulness
        return {
            number: max(rivals, key=rivals.__getitem__)
            for number, rivals in sorted(phrases.items())
            if len(rivals) >= min(3, len(self.pitched))
        }

    def highest(self) -> list[Strand]:
        return self.pitched[:1]

    def singing(self) -> list[Strand]:
        """The top voice, and the one that most often has the tune."""
        leader = [strand for strand, _ in Counter(self.leaders.values()).most_common(1)]
        return list(dict.fromkeys(self.highest() + leader))

    def playing(self, name: str) -> list[Strand]:
        """The voices named as an instrument, else those that might be it: a missing name is counted once."""
        row = INSTRUMENTS[name]
        named = [strand for strand in self.strands if likeness(strand.claim, row) == 1]
        near = named or [strand for strand in self.strands if likeness(strand.claim, row)]
        return near or [strand for strand in self.strands if not strand.claim.named]


@dataclass(frozen=True, slots=True)
class Role:
    """Who is measured. Where several voices could be meant, the best of them counts."""

    words: str
    strands: Callable[[Piece], list[Strand]]


TOP = Role("the top voice", Piece.highest)
MELODY = Role("the melody", Piece.singing)
BOTTOM = Role("the lowest voice", lambda piece: piece.pitched[-1:])
UPPER = Role("an upper voice", lambda piece: piece.pitched[:-1] or piece.pitched)
LOWER = Role("a lower voice", lambda piece: piece.pitched[1:] or piece.pitched)
ANY = Role("some voice", attrgetter("pitched"))


def the(name: str) -> Role:
    return Role(f"the {name}", lambda piece: piece.playing(name))


# None where the brief's key makes the wording impossible or empty.
Measure = Callable[[Piece], Reading | None]
