"""Whether there is a piece at all: three ramps over the pitched voices, of which the least counts."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from apps.grading.graders.abc.checks import Finding, Result
from apps.grading.graders.abc.findings import at_onset, capped, counted, in_bar
from apps.grading.graders.abc.ramp import percent, ramp
from apps.grading.graders.abc.score import Bar, Voice
from apps.grading.graders.abc.tonality import Tonality, key_named, notes_by_class
from apps.tasks.music.constraints import Constraints

# Where each ramp is 0, and where it is 1.
BARS = (2, 8)
PITCHES = (3, 8)
IN_KEY = (Fraction(45, 100), Fraction(60, 100))

_NO_NOTES = Result(
    0.0,
    "No pitched voice has a note.",
    [Finding("Write notes in a voice that is not drums or percussion.")],
)

Sound = frozenset[tuple[int, int, int]]


def distinct_bars(pitched: Sequence[Voice]) -> Result:
    if not pitched:
        return _NO_NOTES
    zero, full = BARS
    counts = []
    for voice in pitched:
        counts.append(_count_bars(voice))
        if counts[-1] >= full:
            return Result(1.0, f"Voice {voice.id} has at least {full} distinct bars.")
    most = max(counts)
    voice = pitched[counts.index(most)]
    advice = (
        f"Write {counted(full - most, 'more bar')} in voice {voice.id} with new notes or a new rhythm. "
        "Bars of rest do not count, and neither does another spelling of the same sounds."
    )
    return Result(
        ramp(most, zero, full),
        f"The most varied voice has {counted(most, 'distinct bar')}; {full} earn full marks and {zero} none.",
        [in_bar(advice, voice, _first_repetition(voice))],
    )


def _count_bars(voice: Voice) -> int:
    """Stops counting at full marks."""
    zero, full = BARS
    bars = [bar for bar in voice.bars if bar.notes]
    inner = bars[1:-1]
    sounds: set[Sound] = set()
    for bar in inner:
        sounds.add(_sound(bar))
        if len(sounds) == full:
            return full
    # A pickup and a closing bar round one or two bars on repeat leave them one or two bars on repeat.
    if len(sounds) <= zero and len(sounds) < len(inner):
        return len(sounds)
    return len(sounds | {_sound(bars[0]), _sound(bars[-1])})


def _sound(bar: Bar) -> Sound:
    return frozenset([(onset - bar.start, length, pitch) for onset, length, pitch, _ in bar.notes])


def _first_repetition(voice: Voice) -> int:
    seen = set()
    for number, bar in enumerate(voice.bars, 1):
        sound = _sound(bar)
        if sound and sound in seen:
            return number
        seen.add(sound)
    return len(voice.bars)


def distinct_pitches(pitched: Sequence[Voice]) -> Result:
    if not pitched:
        return _NO_NOTES
    zero, full = PITCHES
    counts = []
    for voice in pitched:
        counts.append(len(voice.pitches))
        if counts[-1] >= full:
            return Result(1.0, f"Voice {voice.id} uses {counts[-1]} distinct pitches.")
    most = max(counts)
    voice = pitched[counts.index(most)]
    advice = f"Widen voice {voice.id} by {counted(full - most, 'more note')}. Another octave counts."
    return Result(
        ramp(most, zero, full),
        f"Distinct pitches in the most varied voice: {most}; {full} earn full marks and {zero} none.",
        [at_onset(advice, voice, voice.notes[0][0])],
    )


def in_key(pitched: Sequence[Voice], constraints: Constraints) -> Result:
    key = key_named(constraints.key)
    if key is None:
        return Result(None, "The brief gives no key.")
    if not pitched:
        return _NO_NOTES
    zero, full = IN_KEY
    counts = notes_by_class(pitched)
    share = Fraction(sum(counts[pitch] for pitch in key.scale), sum(counts))
    return Result(
        ramp(share, zero, full),
        f"{percent(share)} of the pitched notes are in {key.name}; "
        f"{percent(full)} earn full marks and {percent(zero)} none.",
        capped(_out_of_key(pitched, key)) if share < full else (),
    )


def _out_of_key(pitched: Sequence[Voice], key: Tonality) -> Iterator[Finding]:
    scale = key.scale
    notes = " ".join(key.spell(pitch) for pitch in sorted(scale, key=lambda pitch: (pitch - key.tonic) % 12))
    for voice in pitched:
        for number, bar in enumerate(voice.bars, 1):
            if outside := [note for note in bar.notes if note[2] % 12 not in scale]:
                names = ", ".join(dict.fromkeys(key.spell(note[2]) for note in outside))
                message = f"Not in {key.name}: {names}. Keep mostly to {notes}."
                yield Finding(message, outside[0][3], voice.id, number)
