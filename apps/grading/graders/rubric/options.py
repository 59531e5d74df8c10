from pydantic import BaseModel, ConfigDict, PositiveFloat, PositiveInt

from .prompt import INSTRUCTIONS


class RubricOptions(BaseModel):
    """Everything that one version of the grader can do differently from another."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    tier_weights: dict[str, float] = {"critical": 3, "important": 2, "sanity": 1}
    other_weight: float = 1  # of an item with neither a weight nor one of those tiers
    prompt: str = INSTRUCTIONS
    model: str = "gpt-5-mini"
    max_tokens: PositiveInt = 4000
    reasoning_effort: str | None = None
    evidence_limit: PositiveInt = 200_000  # characters of each file
    rule_seconds: PositiveFloat = 300
