"""Tallies of what a voice sounds together with the others."""

from bisect import bisect_right
from collections.abc import Callable, Collection
from itertools import combinations, pairwise
from operator import itemgetter

from apps.grading.graders.abc.content.texture import figures, rhythms
from apps.grading.graders.abc.content.texture.patterns import Counted, counted
from apps.grading.graders.abc.content.texture.piece import Piece, Strand
from apps.grading.graders.abc.content.texture.shares import Tally
from apps.grading.graders.abc.score import Bar

_PARTNERS = 5  # keeps the time linear however many voices there are


def _partners(piece: Piece, strand: Strand) -> list[Strand]:
    return [other for other in piece.pitched if other is not strand][:_PARTNERS]


def voicing(test: Callable[[set[int]], bool]) -> Tally:
    """The test is given a chord as semitones above the bar's first bass note."""

    def tally(piece: Piece, strand: Strand) -> Counted:
        bass = {number: bar.notes[0][2] for number, bar in piece.pitched[-1].played} if piece.pitched else {}
        hits = {
            number
            for number, bar in strand.played
            if any(
                test({(pitch - bass.get(number, chord[0])) % 12 for pitch in chord})
                for chord in figures.attacks(bar).values()
                if len(chord) > 1
            )
        }
        return counted(strand, hits)

    return tally


sevenths = voicing(lambda chord: bool(chord & {10, 11} and chord & {3, 4, 5}))
ninths = voicing(lambda chord: bool(chord & {1, 2} and chord & {3, 4, 9, 10, 11}) and len(chord - {0}) >= 3)
rootless = voicing(lambda chord: 0 not in chord and bool(chord & {9, 10, 11} and chord & {3, 4}))


def on_roots(piece: Piece, strand: Strand) -> Counted:
    """The bar's first bass note has its third or fifth above it, and neither a fourth nor a sixth."""
    above: dict[int, set[int]] = {}
    for other in _partners(piece, strand):
        for number, bar in other.played:
            first = bar.notes[0][0]
            above.setdefault(number, set()).update(note[2] for note in bar.notes[:4] if note[0] == first)
    hits = set()
    for number, bar in strand.played:
        degrees = [(pitch - bar.notes[0][2]) % 12 for pitch in above.get(number, ())]
        # One note against several may be the tune passing by.
        if sum(degree in (3, 4, 7) for degree in degrees) > 2 * sum(
            degree in (5, 8, 9) for degree in degrees
        ):
            hits.add(number)
    return counted(strand, hits)


def parallel(sizes: Collection[int]) -> Tally:
    """Two notes move on together at one of these distances, in the voice's chords or with another voice."""

    def tally(piece: Piece, strand: Strand) -> Counted:
        chords: dict[int, list[int]] = {}
        for onset, _, pitch, _ in strand.voice.notes:
            chords.setdefault(onset, []).append(pitch)
        # The outer fifth of a triad is left out, or all block chords would count.
        within = [(at, {b - a for a, b in pairwise(chord)}, chord) for at, chord in chords.items()]
        found = {
            at
            for (_, before, old), (at, now, new) in pairwise(within)
            if old[0] != new[0]
            and old[-1] != new[-1]
            and now.intersection(sizes)
            and before.intersection(sizes)
        }
        for other in _partners(piece, strand):
            apart = {
                at: abs(pitch - other.tune[at]) % 12 for at, pitch in strand.tune.items() if at in other.tune
            }
            found.update(
                at
                for (before, old), (at, new) in pairwise(strand.tune.items())
                if old != new and apart.get(at) in sizes and apart.get(before) in sizes
            )
        return counted(strand, {n for n, bar in strand.played if any(note[0] in found for note in bar.notes)})

    return tally


def in_blocks(piece: Piece, strand: Strand) -> Counted:
    """It strikes other notes at the same times as a voice that is not the top one."""
    others = [dict(other.played) for other in _partners(piece, strand) if other not in piece.highest()]
    hits = {
        number
        for number, bar in strand.played
        if any(number in other and _same_rhythm(bar, other[number]) for other in others)
    }
    return counted(strand, hits)


def _same_rhythm(first: Bar, second: Bar) -> bool:
    return rhythms.onsets(first) == rhythms.onsets(second) and first.notes[0][2] != second.notes[0][2]


def heterophony(piece: Piece, strand: Strand) -> Counted:
    """Two other voices, or the only other, share its notes at the bar's start and middle, not all alike."""
    partners = _partners(piece, strand)
    others = [dict(other.played) for other in partners]
    hits = set()
    for number, bar in strand.played:
        skeleton = _skeleton(bar)
        alike = [b for other in others if (b := other.get(number)) and _skeleton(b) == skeleton]
        varied = any(rhythms.onsets(a) != rhythms.onsets(b) for a, b in combinations([bar, *alike], 2))
        if varied and len(alike) >= min(2, len(partners)):
            hits.add(number)
    return counted(strand, hits)


def _skeleton(bar: Bar) -> tuple[int, int]:
    """The top note at the first onset, and at the last in the first half."""
    notes = bar.notes
    first, half = (
        bisect_right(notes, time, key=itemgetter(0)) for time in (notes[0][0], bar.start + bar.length // 2)
    )
    return notes[first - 1][2] % 12, notes[half - 1][2] % 12
