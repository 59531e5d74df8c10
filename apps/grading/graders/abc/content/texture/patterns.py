"""Tallies of one voice that need more than one bar, or its marks."""

from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import groupby, pairwise
from operator import itemgetter

from apps.grading.graders.abc.content.texture import figures, rhythms
from apps.grading.graders.abc.content.texture.piece import Piece, Strand

Counted = tuple[float, list[int]]
_DETACHED = frozenset({"staccato", "staccatissimo", "wedge"})
_ACCENTS = frozenset({"accent", ">", "emphasis", "marcato", "^", "sf", "sfz", "fz", "tenuto"})
_PEDAL_BARS = 3  # a loop that ends and begins on the tonic has two of it in a row


def counted(strand: Strand, hits: set[int]) -> Counted:
    misses = [number for number, _ in strand.played if number not in hits]
    return strand.share(len(strand.played) - len(misses)), misses


def ostinato(piece: Piece, strand: Strand) -> Counted:
    """The bar has the rhythm and outline of the one before it or two before, on whatever chord."""
    shapes = {
        number: (rhythms.onsets(bar), [(move > 0) - (move < 0) for move in figures.moves(line)])
        for number, bar in strand.played
        if len(line := figures.tune(bar)) >= 3
    }
    return counted(
        strand, {n for n, shape in shapes.items() if shape in (shapes.get(n - 1), shapes.get(n - 2))}
    )


def barely_altered(piece: Piece, strand: Strand) -> Counted:
    """The bar is the one eight before it, but for one note at most, and not everything stays the same."""
    lines = {number: figures.tune(bar) for number, bar in strand.played}
    changes = {
        number: sum((a - b) % 12 != 0 for a, b in zip(line, before, strict=True))
        for number, line in lines.items()
        if len(before := lines.get(number - 8, [])) == len(line)
    }
    return counted(
        strand, {n for n, change in changes.items() if change <= 1} if 1 in changes.values() else set()
    )


def pedal_note(piece: Piece, strand: Strand) -> Counted:
    lowest = {note[0]: note for note in reversed(strand.voice.notes)}
    held: set[int] = set()
    size = max(bar.length for bar in strand.voice.bars)
    starts = [bar.start for bar in strand.voice.bars]
    for _, run in groupby(reversed(lowest.values()), key=itemgetter(2)):
        notes = [note for note in run if 2 * note[1] >= size]
        if notes and sum(note[1] for note in notes) >= _PEDAL_BARS * size:
            last = bisect_left(starts, notes[-1][0] + notes[-1][1])
            held.update(range(bisect_right(starts, notes[0][0]), last + 1))
    return len(held) / len(starts), [number for number, _ in strand.played if number not in held]


def staccato(piece: Piece, strand: Strand) -> Counted:
    """Half of the bar's notes are dotted so, or are short with a rest after them."""
    marked = {mark.onset for mark in strand.voice.marks if mark.name in _DETACHED}
    hits = set()
    for number, bar in strand.played:
        notes = {note[0]: note[1] for note in bar.notes}
        pairs = zip(notes.items(), rhythms.gaps(bar), strict=True)
        short = sum(
            at in marked or (length < gap and 8 * length <= piece.whole) for (at, length), gap in pairs
        )
        if 2 * short >= len(notes):
            hits.add(number)
    return counted(strand, hits)


def late_accent(piece: Piece, strand: Strand) -> Counted:
    marked = {4 * mark.onset for mark in strand.voice.marks if mark.name in _ACCENTS}
    hits = {
        number
        for number, bar in strand.played
        if not marked.isdisjoint(4 * bar.start + beat * piece.whole for beat in (1, 2))
        or rhythms.weight_after_one(bar, piece.whole)
    }
    return counted(strand, hits)


def pentatonic(piece: Piece, strand: Strand) -> Counted:
    classes = Counter(note[2] % 12 for note in strand.voice.notes)
    scales = [{(root + degree) % 12 for degree in (0, 2, 4, 7, 9)} for root in range(12)]
    scale = max(scales, key=lambda scale: sum(classes[member] for member in scale))
    misses = [number for number, bar in strand.played if any(note[2] % 12 not in scale for note in bar.notes)]
    return sum(classes[member] for member in scale) / classes.total(), misses


def blue_notes(piece: Piece, strand: Strand) -> Counted | None:
    """In a minor key the flat third and seventh are plain notes of the scale, so nothing tells them apart."""
    if piece.key is None or piece.key[1]:
        return None
    blue = {(piece.key[0] + degree) % 12 for degree in (3, 6, 10)}
    return counted(strand, {n for n, bar in strand.played if any(note[2] % 12 in blue for note in bar.notes)})


def raised_seventh(piece: Piece, strand: Strand) -> Counted | None:
    """Or a raised fourth or a major third by way of an augmented second, as klezmer modes have."""
    if piece.key is None or not piece.key[1]:
        return None
    seventh = (piece.key[0] - 1) % 12
    hits = {
        number
        for number, bar in strand.played
        if any(note[2] % 12 == seventh for note in bar.notes) or figures.augmented_second(bar, piece.whole)
    }
    return counted(strand, hits)


def chromatic_approach(piece: Piece, strand: Strand) -> Counted | None:
    if piece.key is None:
        return None
    tonic, minor = piece.key
    scale = {(tonic + 3 * minor + degree) % 12 for degree in (0, 2, 4, 5, 7, 9, 11)}
    tune = strand.tune.items()
    found = {at for (at, a), (_, b) in pairwise(tune) if a % 12 not in scale and abs(a - b) == 1}
    return counted(strand, {n for n, bar in strand.played if any(note[0] in found for note in bar.notes)})
