"""Measures of how the voices take turns: who has the tune, who answers, and who enters when."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise, permutations

from apps.grading.graders.abc.content.texture import figures, rhythms
from apps.grading.graders.abc.content.texture.patterns import Counted
from apps.grading.graders.abc.content.texture.piece import Measure, Piece, Reading, Strand
from apps.grading.graders.abc.ramp import percent, ramp

_VOICES = 6  # compared pair by pair
_ANSWER_WITHIN = 8  # bars
_SCALE_STEPS = (0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6)


def leads(piece: Piece, strand: Strand) -> Counted:
    leaders = piece.leaders
    misses = [
        bar for bar, leader in leaders.items() if leader is not strand and bar <= len(strand.voice.bars)
    ]
    return sum(leader is strand for leader in leaders.values()) / max(len(leaders), 1), misses


def handed_round(piece: Piece) -> Reading:
    count = len(set(piece.leaders.values()))
    detail = f"the number of voices that have the tune for a four-bar phrase is {count} (full marks at 3)"
    return Reading(ramp(count, 1, 3), detail)


def pairs_swap(piece: Piece) -> Reading:
    """The pairs are the first and second half of the voices as written, or else by height."""
    leaders = list(piece.leaders.values())
    half = len(piece.pitched) // 2
    swaps = max(
        sum((a in upper) != (b in upper) for a, b in pairwise(leaders))
        for upper in (piece.pitched[:half], piece.strands[:half])
    )
    return Reading(ramp(swaps, 0, 2), f"the tune crosses between the pairs {swaps} times (full marks at 2)")


def equal_voices(piece: Piece) -> Reading:
    paces = [len(strand.tune) / max(len(strand.played), 1) for strand in piece.pitched]
    ratio = min(paces) / max(paces) if len(paces) > 1 else 0.0
    detail = f"the slowest voice has {percent(ratio)} of the busiest one's notes in a bar (full marks at 55%)"
    return Reading(ramp(ratio, 0.25, 0.55), detail)


def layered(piece: Piece) -> Reading:
    entries = sorted({strand.first_bar + 1 for strand in piece.strands})
    detail = f"the voices enter in {len(entries)} different bars (full marks at 3)"
    return Reading(ramp(len(entries), 1, 3), detail)


def _outline(pitches: list[int]) -> list[int]:
    """Moves in steps of the scale, which are the same when a line is moved within its key."""
    return list(map(_in_steps, figures.moves(pitches)))


@cache
def _in_steps(move: int) -> int:
    return (7 * (abs(move) // 12) + _SCALE_STEPS[abs(move) % 12]) * (1 if move > 0 else -1)


def canon(piece: Piece) -> Reading:
    """The third voice may follow the second by two bars, or the first by four."""
    shapes = {
        strand: {
            n: (rhythms.onsets(bar), _outline(figures.tune(bar)), bar.notes[-1][2] % 12)
            for n, bar in strand.played
        }
        for strand in piece.pitched[:_VOICES]
    }
    misses: dict[Strand, list[int]] = {}
    for leader, follower in permutations(shapes, 2):
        first, second = shapes[leader], shapes[follower]
        for lag in (2, 4) if leader.first_bar < follower.first_bar else ():
            # At the fifth, too, if the bar has a shape to know it by. Doubling is not following.
            other = [
                n
                for n, shape in second.items()
                if shape == first.get(n) or not _follows(shape, first.get(n - lag))
            ]
            misses[follower] = min(misses.get(follower, other), other, key=len)
    shares = {strand: strand.share(len(strand.played) - len(other)) for strand, other in misses.items()}
    followers = sorted(shares, key=shares.__getitem__, reverse=True)[:2]
    share = sum(shares[strand] for strand in followers) / 2
    message = "This is not what the voice before it played two bars earlier."
    findings = [
        f for strand in followers if shares[strand] < 0.5 for f in strand.findings(misses[strand], message)
    ]
    detail = f"two voices follow two bars behind in {percent(share)} of their bars (full marks at 50%)"
    return Reading(ramp(share, 0.1, 0.5), detail, findings if share < 0.5 else ())


def _follows(shape: tuple[list[int], list[int], int], model: tuple[list[int], list[int], int] | None) -> bool:
    if model is None or shape[:2] != model[:2]:
        return False
    return len(shape[0]) >= (2 if shape[2] == model[2] else 3)


def imitation(words: str, notes: int, below: Callable[[int], bool] = lambda semitones: True) -> Measure:
    """A figure that begins a bar of the top voice comes back in another, with its rhythm and outline."""

    def measure(piece: Piece) -> Reading:
        asked = f"{notes} notes of the top voice are answered {words} within {_ANSWER_WITHIN} bars"
        answers = (
            f"bar {number}, by voice {other.voice.id}"
            for top in piece.highest()
            for number, other, distance in _answers(top, piece.pitched[1:_VOICES], notes)
            if below(distance % 12)
        )
        where = next(answers, None)
        return Reading(float(where is not None), f"{asked}: {where or 'nowhere'}")

    return measure


def _answers(top: Strand, others: list[Strand], notes: int) -> Iterator[tuple[int, Strand, int]]:
    """The bar of each figure that another voice takes up, that voice, and how many semitones lower it is."""
    stated = _figures(top, notes)
    for other in others:
        answered = _figures(other, notes)
        known = set(answered.values())
        for number, bar in top.played:
            start, half = bar.notes[0][0], max(bar.length // 2, 1)
            figure = stated.get(start, ())
            # A bare scale or a repeated note is nobody's subject, and doubling is no answer.
            if figure in known and len(set(figure[: notes - 1])) > 1 and answered.get(start) != figure:
                for onset in range(start + half, start + 2 * _ANSWER_WITHIN * half + 1, half):
                    if answered.get(onset) == figure:
                        yield number, other, top.tune[start] - other.tune[onset]


def _figures(strand: Strand, notes: int) -> dict[int, tuple[int, ...]]:
    """By onset, the outline and then the rhythm of the notes from there."""
    times = list(strand.tune)
    lines = (list(map(_in_steps, strand.moves)), figures.moves(times))
    shifted = (line[first:] for line in lines for first in range(notes - 1))
    return dict(zip(times, zip(*shifted, strict=False), strict=False))


def call_and_response(first: str, second: str) -> Measure:
    """A turn is a bar in which one side has at least twice the notes of the other."""

    def measure(piece: Piece) -> Reading:
        sides, bars = [], max((len(strand.voice.bars) for strand in piece.strands), default=0)
        for name in (first, second):
            side = [0] * bars
            for strand in piece.playing(name):
                for number, bar in strand.played:
                    if len(bar.notes) > side[number]:
                        struck = len({note[0] for note in bar.notes})
                        if struck > side[number]:
                            side[number] = struck
            sides.append(side)
        turns = [
            (number, calls > answers)
            for number, (calls, answers) in enumerate(zip(*sides, strict=True))
            if (calls >= 2 and calls >= 2 * answers) or (answers >= 2 and answers >= 2 * calls)
        ]
        count = sum(side != other and later - bar <= 2 for (bar, side), (later, other) in pairwise(turns))
        detail = f"the {first} and the {second} take over from each other {count} times (full marks at 6)"
        return Reading(ramp(count, 1, 6), detail)

    return measure
