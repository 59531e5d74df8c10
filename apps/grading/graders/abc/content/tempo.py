"""The tempo: the brief's speed is in force for at least half of the piece."""

from fractions import Fraction

from apps.grading.graders.abc.bar_lengths import meter_named
from apps.grading.graders.abc.checks import Finding, Result
from apps.grading.graders.abc.findings import at_onset, capped
from apps.grading.graders.abc.ramp import percent, ramp
from apps.grading.graders.abc.score import Score, Tempo
from apps.tasks.music.constraints import Constraints

TOLERANCE_PERCENT = 2
# The shares of the piece at which the score is 0 and 1. The rest is free for a ritardando or a slow section.
IN_FORCE = (Fraction(1, 4), Fraction(1, 2))


def check(score: Score, constraints: Constraints) -> Result:
    bpm = constraints.bpm
    if bpm is None:
        return Result(None, "The brief gives no tempo.")
    voices = [voice for voice in score.voices if voice.bars]
    voice = max(voices, key=lambda each: each.bars[-1].start + each.bars[-1].length)
    own = next(((meter.beats, meter.unit) for meter in voice.meters if meter.beats), (4, 4))
    beats = _possible_beats(*(meter_named(constraints.meter) or own))
    field = f"Q:{beats[0]}={bpm}"
    if not score.tempos:
        finding = Finding(f"Write {field} in the header, before K:.", score.at)
        return Result(0.0, f"The brief asks for {bpm} BPM; no Q: field gives a number.", [finding])

    end = max(1, voice.bars[-1].start + voice.bars[-1].length)
    ends = [*(min(end, tempo.onset) for tempo in score.tempos[1:]), end]
    ticks = [float(beat * score.whole) for beat in beats]
    right = 0
    others: dict[int, Tempo] = {}
    for tempo, until in zip(score.tempos, ends, strict=True):
        if _agrees(tempo, bpm, ticks):
            right += max(0, until - tempo.onset)
        elif until > tempo.onset:
            others.setdefault(tempo.at, tempo)
    share = Fraction(right, end)
    detail = f"The brief asks for {bpm} BPM, which is the tempo of {percent(share)} of the piece."
    if share >= IN_FORCE[1]:
        return Result(1.0, detail)
    advice = f"Write {field}, and keep to it for at least half of the piece."
    findings = capped(
        at_onset(f"The tempo here is {_spell(tempo, score.whole)}. {advice}", voice, tempo.onset, tempo.at)
        for tempo in others.values()
    )
    late = at_onset(f"The piece starts without a tempo. Write {field} in the header.", voice, 0)
    return Result(ramp(share, *IN_FORCE), detail, findings or [late])


def _possible_beats(beats: int, unit: int) -> list[Fraction]:
    """What a BPM can count in a meter, the usual one first. A brief never says."""
    quarter, one, three = Fraction(1, 4), Fraction(1, unit), Fraction(3, unit)
    if beats % 3 == 0 and (beats > 3 or unit >= 8):
        return [three, quarter, one]
    return [quarter, one, three] if unit >= 8 else [one, quarter]


def _agrees(tempo: Tempo, bpm: int, beats: list[float]) -> bool:
    """Speeds are compared, so Q:1/8=240 is Q:1/4=120. A bare number counts beats, whatever L: is."""
    if tempo.beat is None:
        return 100 * abs(tempo.bpm - bpm) <= TOLERANCE_PERCENT * bpm
    speed = tempo.bpm * tempo.beat
    return any(100 * abs(speed - bpm * beat) <= TOLERANCE_PERCENT * bpm * beat for beat in beats)


def _spell(tempo: Tempo, whole: int) -> str:
    if tempo.beat is None:
        return f"Q:{tempo.bpm:g}"
    beat = Fraction(tempo.beat, whole)
    return f"Q:{beat.numerator}/{beat.denominator}={tempo.bpm:g}"
