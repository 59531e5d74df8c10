"""Measures of one voice: how much of it has some trait."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from operator import attrgetter

from apps.grading.graders.abc.content.texture.figures import Trait
from apps.grading.graders.abc.content.texture.piece import Measure, Piece, Reading, Role, Strand
from apps.grading.graders.abc.ramp import percent, ramp

# The shares that earn nothing and that earn everything. Even MOSTLY leaves room for a contrasting middle.
MOSTLY, OFTEN, AT_TIMES = (0.2, 0.55), (0.1, 0.35), (0.02, 0.12)

# A voice's share, and the numbers of bars that fall short; None if it cannot be asked of this piece.
Tally = Callable[[Piece, Strand], tuple[float, list[int]] | None]


@dataclass(frozen=True, slots=True)
class Share:
    role: Role
    words: str  # "has block chords"
    tally: Tally
    limits: tuple[float, float] = MOSTLY
    unit: str = "bars"

    def __call__(self, piece: Piece) -> Reading | None:
        none, full = self.limits
        asked = f"{self.role.words} {self.words}"
        best = None
        for strand in self.role.strands(piece):
            counted = self.tally(piece, strand)
            if counted is None:
                return None
            if best is None or counted[0] > best[0]:
                best = (*counted, strand)
            if counted[0] >= full:
                break
        if best is None:
            return Reading(0.0, f"{asked}: there is no such voice")
        share, misses, strand = best
        basis = f"voice {strand.voice.id}; full marks at {full:.0%}"
        detail = f"{asked} in {percent(share)} of its {self.unit} ({basis})"
        findings = strand.findings(_after_opening(piece, misses), f"Here the brief asks that {asked}.")
        return Reading(ramp(share, none, full), detail, findings if share < full else ())


def _after_opening(piece: Piece, numbers: list[int]) -> list[int]:
    opening = piece.constraints.opening_bars or 0
    return [number for number in numbers if number > opening] or numbers


def bars(role: Role, words: str, trait: Trait, limits: tuple[float, float] = MOSTLY) -> Share:
    def tally(piece: Piece, strand: Strand) -> tuple[float, list[int]]:
        whole = piece.whole
        misses = [number for number, bar in strand.played if not trait(bar, whole)]
        return strand.share(len(strand.played) - len(misses)), misses

    return Share(role, words, tally, limits)


def intervals(role: Role, words: str, sizes: Collection[int], limits: tuple[float, float]) -> Share:
    """Of the moves from one note of the tune to a different one, those of these sizes in semitones."""

    def tally(piece: Piece, strand: Strand) -> tuple[float, list[int]]:
        counts = Counter(map(abs, strand.moves))
        share = sum(counts[size] for size in counts if size in sizes) / max(counts.total() - counts[0], 1)
        if share >= limits[1]:
            return share, []
        others = {
            onset
            for onset, move in zip(list(strand.tune)[1:], strand.moves, strict=True)
            if move and abs(move) not in sizes
        }
        return share, [number for number, bar in strand.played if bar.notes[-1][0] in others]

    return Share(role, words, tally, limits, "moves")


def either(*measures: Measure) -> Measure:
    """For wording that has two fair readings."""

    def first_or_best(piece: Piece) -> Reading | None:
        best = None
        for reading in filter(None, (measure(piece) for measure in measures)):
            best = max(best or reading, reading, key=attrgetter("score"))
            if best.score == 1:
                break
        return best

    return first_or_best
