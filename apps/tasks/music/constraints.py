"""What a brief asks for, as values that a check can measure."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

# The row's metadata, the brief's wording, the style that the tag names, a language model, or a correction.
Source = Literal["row", "brief", "tag", "llm", "person"]


class Constraints(BaseModel):
    """None means unknown, and the check of that value then does not apply."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    key: str | None = None  # "Eb major", "F# minor"
    bpm: int | None = None
    meter: str | None = None  # "6/8"
    voices: int | None = None
    bars: int | None = None
    bars_approximate: bool | None = None
    dynamics: tuple[str, ...] | None = None  # ("p", "mf", "p")
    opening_bars: int | None = None
    opening: Literal["accompaniment", "alone"] | None = None  # before the melody, or one instrument first
    opening_instrument: str | None = None  # the one that is alone
    instruments: tuple[str, ...] | None = None  # or ensembles, in English: ("fiddle", "string quartet")
    texture: str | None = None  # in the words of the English briefs
    no_ornaments: bool | None = None
    sources: dict[str, Source] = {}  # of each value that is known
