"""What a brief says in so many words, in English or Chinese. What is unclear is left out."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from apps.tasks.music.patterns import arrangement, bars, dynamics, header
from apps.tasks.music.patterns.wording import normalised, without_numbered_style

READ = 10_000  # characters; the dataset's briefs have under 1,000


@lru_cache(64)
def stated(brief: str, tag: str) -> Mapping[str, Any]:
    """The values that only the brief can give."""
    text = without_numbered_style(normalised(brief[:READ]), tag)
    found = {
        "key": header.key(text),
        **bars.length(text),
        **bars.opening(text),
        "dynamics": dynamics.plan(text),
        "instruments": arrangement.instruments(text),
        "texture": arrangement.texture(text),
        "no_ornaments": arrangement.no_ornaments(text),
    }
    return {field: value for field, value in found.items() if value is not None}


@lru_cache(64)
def repeated(brief: str, tag: str) -> Mapping[str, set[Any]]:
    """Every value that the brief gives for what the row also holds."""
    text = without_numbered_style(normalised(brief[:READ]), tag)
    return {"bpm": header.tempos(text), "meter": header.meters(text), "voices": header.voice_counts(text)}
