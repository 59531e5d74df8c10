"""What the pitches of one bar can do. Each takes a bar that has notes, and the ticks in a whole note."""

from collections.abc import Callable
from itertools import pairwise
from operator import sub

from apps.grading.graders.abc.score import Bar

Trait = Callable[[Bar, int], bool]
_STEPS = frozenset({-2, -1, 1, 2})
_NEAR = _STEPS | {0}


def tune(bar: Bar) -> list[int]:
    return list({note[0]: note[2] for note in bar.notes}.values())


def moves(pitches: list[int]) -> list[int]:
    return list(map(sub, pitches[1:], pitches))


def attacks(bar: Bar) -> dict[int, list[int]]:
    """The pitches struck together, from low to high, by their time in the bar."""
    found: dict[int, list[int]] = {}
    for onset, _, pitch, _ in bar.notes:
        found.setdefault(onset - bar.start, []).append(pitch)
    return found


def steps(pitches: list[int]) -> int:
    return sum(map(_STEPS.__contains__, map(sub, pitches[1:], pitches)))


def single_line(bar: Bar, whole: int) -> bool:
    return len(tune(bar)) == len(bar.notes)


def has_chord(bar: Bar, whole: int) -> bool:
    return not single_line(bar, whole)


def block_chords(bar: Bar, whole: int) -> bool:
    chords = attacks(bar).values()
    return 4 * sum(len(chord) > 1 for chord in chords) >= 3 * len(chords)


def thick_chord(bar: Bar, whole: int) -> bool:
    return any(low[0] == high[0] for low, high in zip(bar.notes, bar.notes[2:], strict=False))


def slow_chords(bar: Bar, whole: int) -> bool:
    return len(tune(bar)) <= 2 and has_chord(bar, whole)


def strummed(least: int) -> Trait:
    return lambda bar, whole: sum(len(chord) > 1 for chord in attacks(bar).values()) >= least


def power_chords(bar: Bar, whole: int) -> bool:
    shapes = [{(pitch - chord[0]) % 12 for pitch in chord} for chord in attacks(bar).values() if chord[1:]]
    return 2 * sum(shape in ({0, 7}, {0, 5}) for shape in shapes) > len(shapes)


def arpeggio(bar: Bar, whole: int, least: int = 3, span: int = 0) -> bool:
    """Few different notes, one at a time, often by leap: 1-5-8-9-10 and pentatonic sweeps are among them."""
    line = tune(bar)
    count = len(line)
    if count < least or 2 * len(bar.notes) > 3 * count or len(set(line)) < 3 or max(line) - min(line) < span:
        return False
    leaps = count - 1 - sum(map(_NEAR.__contains__, map(sub, line[1:], line)))
    classes = len({pitch % 12 for pitch in line})
    # More than five notes of the scale is two chords, or else a tune.
    return leaps >= (0.4 if classes <= 5 and count > 4 else 0.65) * (count - 1)


def arpeggios(least: int = 3, span: int = 0) -> Trait:
    return lambda bar, whole: arpeggio(bar, whole, least, span)


def spells_chord(bar: Bar, whole: int) -> bool:
    return has_chord(bar, whole) or arpeggio(bar, whole)


def alberti(bar: Bar, whole: int) -> bool:
    line = tune(bar)
    groups = zip(line[::4], line[1::4], line[2::4], line[3::4], strict=False)
    return 8 * sum(low < middle < high == again for low, high, middle, again in groups) >= len(line)


def oom_pah(reach: int = 0) -> Trait:
    """A bass note or octave on the downbeat, and a chord above it after every bass note."""

    def holds(bar: Bar, whole: int) -> bool:
        bass, *after = attacks(bar).values()
        if bar.notes[0][0] != bar.start or len(bass) > 2 or not after:
            return False
        pahs = after if len(after) == 2 else after[::2]
        above = all(len(chord) > 1 and chord[0] > bass[0] for chord in pahs)
        return above and after[0][-1] - bass[0] >= reach

    return holds


def root_and_fifth(bar: Bar, whole: int) -> bool:
    line = tune(bar)
    degrees = [(pitch - line[0]) % 12 for pitch in line]
    return 7 in degrees and 4 * (degrees.count(0) + degrees.count(7)) > 3 * len(line) - (len(line) > 4)


def scale_run(bar: Bar, whole: int) -> bool:
    """Five notes by step in one direction."""
    path = "".join(["u" if 0 < move < 3 else "d" if -3 < move < 0 else " " for move in moves(tune(bar))])
    return "uuuu" in path or "dddd" in path


def falls_by_step(bar: Bar, whole: int) -> bool:
    line = tune(bar)
    return line[-1] < line[0] and 2 * sum(-3 < move < 0 for move in moves(line)) >= len(line) - 1


def augmented_second(bar: Bar, whole: int) -> bool:
    """Three semitones next to one in the same direction, which no major or natural minor scale has."""
    return any(first * second == 3 for first, second in pairwise(moves(tune(bar))))


def tremolo(bar: Bar, whole: int) -> bool:
    """Four sixteenths or faster on one pitch, or on two in turn."""
    line = list({note[0]: note[2] for note in bar.notes if 16 * note[1] <= whole}.values())
    return any(a == c and b == d for a, b, c, d in zip(line, line[1:], line[2:], line[3:], strict=False))


def between(low: int, high: int) -> Trait:
    def holds(bar: Bar, whole: int) -> bool:
        line = tune(bar)
        return low <= sum(line) / len(line) <= high

    return holds
