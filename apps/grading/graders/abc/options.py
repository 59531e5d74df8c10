from pydantic import BaseModel, ConfigDict, NonNegativeFloat, PositiveInt

from .prompt import INSTRUCTIONS


class MusicOptions(BaseModel):
    """Everything that one version of the grader can do differently from another."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    content_weights: dict[str, NonNegativeFloat] = {
        "key": 0.20,
        "instruments": 0.15,
        "texture": 0.15,
        "tempo": 0.10,
        "meter": 0.10,
        "dynamics": 0.10,
        "opening": 0.10,
        "ornaments": 0.10,
    }
    prompt: str = INSTRUCTIONS
    model: str = "gpt-5.5"
    max_tokens: PositiveInt = 16_000
    reasoning_effort: str | None = "low"
