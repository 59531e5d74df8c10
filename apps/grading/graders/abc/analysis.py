"""Everything about an answer that needs no judge."""

from dataclasses import dataclass, replace
from typing import Literal

from apps.grading.graders.abc import gate, reading, substance
from apps.grading.graders.abc.bar_lengths import BarLengths
from apps.grading.graders.abc.checks import Result
from apps.grading.graders.abc.content import (
    dynamics,
    instruments,
    key,
    meter,
    opening,
    ornaments,
    tempo,
    texture,
)
from apps.grading.graders.abc.findings import capped
from apps.grading.graders.abc.options import MusicOptions
from apps.grading.graders.abc.score import Score
from apps.grading.graders.abc.tonality import pitched_voices
from apps.tasks.music.constraints import Constraints

Group = Literal["gate", "substance", "content"]

# These are only given a score that has notes.
_CONTENT = (
    ("key", "Key", key.check),
    ("instruments", "Instruments", instruments.check),
    ("texture", "Texture", texture.check),
    ("tempo", "Tempo", tempo.check),
    ("meter", "Meter", meter.check),
    ("dynamics", "Dynamics plan", dynamics.check),
    ("opening", "Opening", opening.check),
    ("ornaments", "No ornament symbols", ornaments.check),
)
_NO_NOTES = Result(None, "There are no notes to judge.")


@dataclass(frozen=True, slots=True)
class Check:
    id: str
    group: Group
    label: str
    weight: float  # in the mean of content; 0 in the other groups, which are no means
    result: Result


@dataclass(frozen=True, slots=True)
class Analysis:
    score: Score
    checks: list[Check]
    bar_lengths: list[BarLengths]  # of each voice

    @property
    def gate(self) -> bool:
        return all(score == 1 for score, _ in self._applying("gate"))

    @property
    def substance(self) -> float:
        return min(score for score, _ in self._applying("substance"))

    @property
    def content(self) -> float | None:
        """None if no check applies."""
        scores = self._applying("content")
        total = sum(weight for _, weight in scores)
        return sum(score * weight for score, weight in scores) / total if total else None

    def _applying(self, group: Group) -> list[tuple[float, float]]:
        return [
            (check.result.score, check.weight)
            for check in self.checks
            if check.group == group and check.result.score is not None
        ]


def analyse(answer: str, constraints: Constraints, options: MusicOptions) -> Analysis:
    """Every check runs even if the gate fails, so that a composer sees them all while writing."""
    score = reading.read(answer)
    lengths = [BarLengths(voice, score.whole, constraints.meter) for voice in score.voices]
    written = [each for each in lengths if each.voice.bars]
    pitched = pitched_voices(score)
    checks = [
        Check("parses", "gate", "Parses as ABC", 0, gate.parses(score)),
        Check("voices", "gate", "Number of voices", 0, gate.voice_count(score, constraints)),
        Check("bars", "gate", "Number of bars", 0, gate.bar_count([w.voice for w in written], constraints)),
        Check("equal-voices", "gate", "Voices of equal length", 0, gate.equal_voices(written)),
        Check("bar-lengths", "gate", "Bars fill the meter", 0, gate.full_bars(written)),
        Check("distinct-bars", "substance", "Distinct bars", 0, substance.distinct_bars(pitched)),
        Check("distinct-pitches", "substance", "Distinct pitches", 0, substance.distinct_pitches(pitched)),
        Check("in-key", "substance", "Notes in the key", 0, substance.in_key(pitched, constraints)),
    ]
    has_notes = any(voice.notes for voice in score.voices)
    for name, label, check in _CONTENT:
        result = check(score, constraints) if has_notes else _NO_NOTES
        result = replace(result, findings=capped(result.findings))
        checks.append(Check(name, "content", label, options.content_weights.get(name, 0), result))
    return Analysis(score, checks, lengths)
