"""The key that a brief names, and the notes that can be in it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from apps.grading.graders.abc.content.instruments import is_drums
from apps.grading.graders.abc.score import Score, Voice

MAJOR_SCALE = (0, 2, 4, 5, 7, 9, 11)

_LETTERS = "FCGDAEB"
_FIFTHS_FROM_MAJOR = {
    "lydian": 1,
    "major": 0,
    "mixolydian": -1,
    "dorian": -2,
    "minor": -3,
    "phrygian": -4,
    "locrian": -5,
}
_KEY = re.compile(rf"([A-G])([#b]?) ({'|'.join(_FIFTHS_FROM_MAJOR)})")


@dataclass(frozen=True, slots=True)
class Tonality:
    name: str
    tonic: int  # a pitch class
    mode: str
    fifths: int

    @property
    def scale(self) -> set[int]:
        """Pitch classes. A minor key has its raised sixth and seventh too."""
        raised = {(self.tonic + 9) % 12, (self.tonic + 11) % 12} if self.mode == "minor" else set()
        return scale_of(self.fifths) | raised

    @property
    def tonic_name(self) -> str:
        return self.name.split()[0]

    @property
    def field(self) -> str:
        return f"K:{self.tonic_name}" + {"major": "", "minor": "m"}.get(self.mode, self.mode[:3])

    def spell(self, pitch: int) -> str:
        """The name of a pitch that lies nearest to this key in the circle of fifths."""
        lowest = self.fifths - 3
        place = lowest + (pitch * 7 - lowest) % 12
        sharps, letter = divmod(place + 1, 7)
        return _LETTERS[letter] + "#" * sharps + "b" * -sharps


def key_named(name: str | None) -> Tonality | None:
    match = _KEY.fullmatch(name or "")
    if not match:
        return None
    place = _LETTERS.index(match[1]) - 1 + {"#": 7, "b": -7, "": 0}[match[2]]
    return Tonality(match[0], place * 7 % 12, match[3], place + _FIFTHS_FROM_MAJOR[match[3]])


def scale_of(fifths: int) -> set[int]:
    """The pitch classes of a key signature."""
    return {(fifths * 7 + step) % 12 for step in MAJOR_SCALE}


def pitched_voices(score: Score) -> list[Voice]:
    return [voice for voice in score.voices if voice.notes and not is_drums(voice)]


def notes_by_class(voices: Iterable[Voice]) -> list[int]:
    """How many notes there are of each of the twelve pitch classes."""
    counts = [0] * 12
    for voice in voices:
        for pitch, count in voice.pitches.items():
            counts[pitch % 12] += count
    return counts
