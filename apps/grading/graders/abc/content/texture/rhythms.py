"""What the rhythm of one bar can do. Each takes a bar that has notes, and the ticks in a whole note."""

from itertools import pairwise

from apps.grading.graders.abc.content.texture.figures import Trait, attacks, tune
from apps.grading.graders.abc.score import Bar


def onsets(bar: Bar) -> list[int]:
    return list(dict.fromkeys([note[0] - bar.start for note in bar.notes]))


def gaps(bar: Bar) -> list[int]:
    """From each onset to the next, or to the bar line, so that a detached note counts as its full value."""
    found, last = [], bar.notes[0][0]
    for onset, _, _, _ in bar.notes:
        if onset != last:
            found.append(onset - last)
            last = onset
    found.append(bar.start + bar.length - last)
    return found


def moving_in(value: int) -> Trait:
    """Notes of 1/value fill at least half of the bar."""

    def holds(bar: Bar, whole: int) -> bool:
        enough = bar.length * value / (2 * whole)
        return len(bar.notes) >= enough and gaps(bar).count(whole // value) >= enough and not whole % value

    return holds


def strummed_eighths(bar: Bar, whole: int) -> bool:
    """Chords on five eighths in eight, which admits the usual down, down-up, up-down-up."""
    chords = sum(len(chord) > 1 and not 8 * time % whole for time, chord in attacks(bar).items())
    return chords * whole >= 5 * bar.length


def unbroken_eighths(bar: Bar, whole: int) -> bool:
    return sum(8 * gap <= whole for gap in gaps(bar)) * whole >= 6 * bar.length


def busy(least: int) -> Trait:
    return lambda bar, whole: len(bar.notes) >= least and len(onsets(bar)) >= least


def sparse(bar: Bar, whole: int) -> bool:
    return len(onsets(bar)) <= 3


def fast_run(bar: Bar, whole: int) -> bool:
    return sum(8 * gap < whole for gap in gaps(bar)) >= 4 and len(set(tune(bar))) >= 4


def long_note(bar: Bar, whole: int) -> bool:
    return any(8 * note[1] >= 3 * whole for note in bar.notes)


def sustained(bar: Bar, whole: int) -> bool:
    return len(onsets(bar)) <= 2 and long_note(bar, whole)


def short_motif(bar: Bar, whole: int) -> bool:
    """Short notes with room after them."""
    lengths = {note[0]: note[1] for note in bar.notes}.values()
    return len(lengths) >= 2 and 4 * max(lengths) <= whole and sum(lengths) < bar.length


def one_per_beat(bar: Bar, whole: int) -> bool:
    return [4 * (note[0] - bar.start) for note in bar.notes] == list(range(0, 4 * bar.length, whole))


def walking(bar: Bar, whole: int) -> bool:
    """A note on every beat, with a skip note at most, and at least three different ones."""
    beats = range(0, 4 * bar.length, whole)
    if not 0 <= len(bar.notes) - len(beats) <= 1:
        return False
    return {4 * time for time in onsets(bar)}.issuperset(beats) and len(set(tune(bar))) >= 3


def syncopated(bar: Bar, whole: int) -> bool:
    """A note off the beat with nothing struck on the next beat, or a sixteenth held over the next eighth."""
    struck, start = {note[0] for note in bar.notes}, bar.start
    beat, eighth, sixteenth = whole // 4, whole // 8, whole // 16
    for onset, length, _, _ in bar.notes:
        if to_beat := (start - onset) % beat:
            if onset + to_beat not in struck and (length > to_beat or onset + to_beat < start + bar.length):
                return True
            if to_beat % eighth == sixteenth < length and onset + sixteenth not in struck:
                return True
    return False


def long_short(bar: Bar, whole: int) -> bool:
    """Dotted or triplet pairs fill half of the bar."""
    times = gaps(bar)
    if whole // 6 not in times and 3 * whole // 16 not in times:
        return False
    pairs = [(a, b) for a, b in pairwise(times) if a in (2 * b, 3 * b) and 4 * (a + b) == whole]
    return len(pairs) * whole >= 2 * bar.length


def dotted_downbeat(bar: Bar, whole: int) -> bool:
    return bar.notes[0][0] == bar.start and 3 * whole in (16 * gaps(bar)[0], 8 * gaps(bar)[0])


def weight_after_one(bar: Bar, whole: int) -> bool:
    """The second or third beat has a longer note than the first."""
    lengths = {4 * (note[0] - bar.start): note[1] for note in bar.notes}
    return max(lengths.get(whole, 0), lengths.get(2 * whole, 0)) > lengths.get(0, bar.length)


def after_beats(bar: Bar, whole: int) -> bool:
    """The "pah" of a dance: chords off the downbeat, or notes after a rest on it."""
    struck = attacks(bar)
    later = [chord for time, chord in struck.items() if time]
    if 0 not in struck:
        return 1 + (4 * bar.length == 3 * whole) <= len(later) <= 4
    return sum(len(chord) > len(struck[0]) for chord in later) >= 1 + (4 * bar.length == 3 * whole)


def _sixteenths(bar: Bar, whole: int) -> set[float]:
    return {16 * (note[0] - bar.start) / whole for note in bar.notes}


def three_two_two(bar: Bar, whole: int) -> bool:
    struck = _sixteenths(bar, whole)
    return {0, 6, 10} <= struck and not {4, 8} <= struck


def before_beat_two(bar: Bar, whole: int) -> bool:
    struck = _sixteenths(bar, whole)
    return (3 in struck and len(struck) < 7) or (2 in struck and 4 not in struck)


def tumbao(bar: Bar, whole: int) -> bool:
    struck = _sixteenths(bar, whole)
    return 6 in struck and 8 not in struck


def anticipates(bar: Bar, whole: int) -> bool:
    struck = _sixteenths(bar, whole)
    return syncopated(bar, whole) or any(
        beat - 1 in struck and beat - 2 not in struck for beat in (4, 8, 12, 16)
    )


def _by_drum(bar: Bar, whole: int) -> list[set[float]]:
    found: dict[int, set[float]] = {}
    for onset, _, pitch, _ in bar.notes:
        found.setdefault(pitch, set()).add(16 * (onset - bar.start) / whole)
    return list(found.values())


def backbeat(bar: Bar, whole: int) -> bool:
    """Some drum or note is struck on two and four, and not on one."""
    return any(4 in struck and 12 in struck and 0 not in struck for struck in _by_drum(bar, whole))


def keeps_time(bar: Bar, whole: int) -> bool:
    """One drum or cymbal, four times or more."""
    return any(len(struck) >= 4 for struck in _by_drum(bar, whole))


def dembow(bar: Bar, whole: int) -> bool:
    """3+3+2, in sixteenths twice or in eighths once, over the whole kit or on one drum."""
    return any(
        ({3, 6, 11, 14} <= struck and not {1, 9} & struck) or ({6, 12} <= struck and not {2, 4, 10} & struck)
        for struck in (_sixteenths(bar, whole), *_by_drum(bar, whole))
    )


def triplet_feel(bar: Bar, whole: int) -> bool:
    """Real triplets, or the 3+3+2 that stands for them."""
    return any(time % 0.5 for time in _sixteenths(bar, whole)) or dembow(bar, whole)


def has_sixteenths(bar: Bar, whole: int) -> bool:
    return sum(16 * note[1] <= whole for note in bar.notes) >= 3
