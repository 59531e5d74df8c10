"""A score's notes in fractions of a whole note, for comparing with other programs."""

from fractions import Fraction
from typing import Any

from ..score import Score
from .staff import IN_ORDER


def notes_as_json(score: Score) -> dict[str, Any]:
    return {
        "voices": [
            {
                "id": voice.id,
                "notes": [
                    [str(Fraction(onset, score.whole)), str(Fraction(length, score.whole)), pitch]
                    for onset, length, pitch, _ in sorted(voice.notes, key=IN_ORDER)
                ],
            }
            for voice in score.voices
        ]
    }
