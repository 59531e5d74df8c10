"""How long each bar has to be."""

import re
from fractions import Fraction
from math import lcm

from apps.grading.graders.abc.score import Voice

_METER = re.compile(r"([1-9][0-9]{0,2})/([1-9][0-9]{0,2})")


def meter_named(name: str | None) -> tuple[int, int] | None:
    """The beats and the unit of a brief's meter."""
    match = _METER.fullmatch(name or "")
    return (int(match[1]), int(match[2])) if match else None


class BarLengths:
    """The bars of one voice beside the lengths that are due.

    A bar is due the length of its own M:, since the brief's meter is a matter of content. The brief's meter
    stands in for a missing one. With no meter at all, 0 is due.
    """

    def __init__(self, voice: Voice, whole: int, asked: str | None) -> None:
        self.voice = voice
        self._whole = whole
        meters = [(meter.beats, meter.unit) for meter in voice.meters if meter.beats]
        fallback = 0
        if meter := meter_named(asked):
            meters.append(meter)
            fallback = whole * meter[0] // meter[1]
        self._units = {whole * beats // unit: unit for beats, unit in reversed(meters)}
        self.due = [bar.full or fallback for bar in voice.bars]

    def wrong(self) -> list[int]:
        """The numbers of the bars that do not fill their meter, other than the first and the last."""
        inner = enumerate(zip(self.voice.bars[1:-1], self.due[1:-1], strict=True), 2)
        return [number for number, (bar, due) in inner if bar.length != due or not due]

    def spell(self, length: int, due: int) -> str:
        """A length in the unit of the meter that is due, or a finer one if need be: "3/4", "7/8"."""
        share = Fraction(length, self._whole)
        unit = lcm(share.denominator, self._units.get(due, 1))
        return f"{share * unit}/{unit}"
