"""The meter: the bars are written in the brief's meter, and their notes fill it."""

from bisect import bisect_left
from collections.abc import Iterator
from fractions import Fraction
from operator import attrgetter

from apps.grading.graders.abc.bar_lengths import meter_named
from apps.grading.graders.abc.checks import Finding, Result
from apps.grading.graders.abc.findings import at_onset, capped, in_bar
from apps.grading.graders.abc.ramp import percent, ramp
from apps.grading.graders.abc.score import Meter, Score, Voice
from apps.tasks.music.constraints import Constraints

# The shares of the bars at which the score is 0 and 1. The gate allows a tenth to be off, and so does this.
IN_METER = (Fraction(1, 2), Fraction(9, 10))


def check(score: Score, constraints: Constraints) -> Result:
    asked = meter_named(constraints.meter)
    if asked is None:
        return Result(None, "The brief gives no meter.")
    voices = [voice for voice in score.voices if voice.bars]
    right = sum(
        len(numbers) - len(_unfilled(voice, numbers))
        for voice in voices
        for meter, numbers in _stretches(voice)
        if meter and (meter.beats, meter.unit) == asked
    )
    share = Fraction(right, sum(len(voice.bars) for voice in voices))
    detail = f"The brief asks for {constraints.meter}; {percent(share)} of the bars are in it and fill it."
    if share >= IN_METER[1]:
        return Result(1.0, detail)
    findings = capped(finding for voice in voices for finding in _findings(voice, asked))
    return Result(ramp(share, *IN_METER), detail, findings)


def _stretches(voice: Voice) -> list[tuple[Meter | None, range]]:
    """Each meter with the numbers of its bars. None is for those before any M: field."""
    firsts = [bisect_left(voice.bars, meter.onset, key=attrgetter("start")) + 1 for meter in voice.meters]
    bounds = zip([None, *voice.meters], [1, *firsts], [*firsts, len(voice.bars) + 1], strict=True)
    return [(meter, range(first, stop)) for meter, first, stop in bounds if first < stop]


def _unfilled(voice: Voice, numbers: range) -> list[int]:
    first, stop = max(2, numbers.start), min(len(voice.bars), numbers.stop)
    inner = enumerate(voice.bars[first - 1 : stop - 1], first)
    return [number for number, bar in inner if bar.length != bar.full]


def _findings(voice: Voice, asked: tuple[int, int]) -> Iterator[Finding]:
    name = f"{asked[0]}/{asked[1]}"
    for meter, numbers in _stretches(voice):
        if meter is None:
            yield in_bar(f"Voice {voice.id} starts with no meter. Write M:{name} in the header.", voice, 1)
        elif (meter.beats, meter.unit) != asked:
            written = f"{meter.beats}/{meter.unit}" if meter.beats else "free meter"
            message = f"Voice {voice.id} is in {written} from here. Write M:{name}, and bars that fill it."
            yield at_onset(message, voice, voice.bars[numbers[0] - 1].start, meter.at)
        else:
            for number in _unfilled(voice, numbers):
                yield in_bar(f"Make bar {number} of voice {voice.id} add up to {name}.", voice, number)
