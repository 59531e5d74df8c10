"""The Agent Trajectory Interchange Format (ATIF), versions 1.0 to 1.8.

Readers of the format refuse unknown keys at every level, so anything else goes under an `extra`.
"""

from datetime import datetime
from typing import Any, Final, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

VERSION: Final = "ATIF-v1.8"
VERSIONS: Final = tuple(f"ATIF-v1.{minor}" for minor in range(9))

# An imported episode's events: one for each step, and one for the rest of the document.
STEP_EVENT: Final = "step"
DOCUMENT_EVENT: Final = "trajectory"

AGENT_ONLY: Final = ("tool_calls", "model_name", "reasoning_effort", "reasoning_content", "metrics")

Json = dict[str, Any]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", protected_namespaces=(), allow_inf_nan=False)

    def as_json(self) -> Json:
        """Without the fields that are None. A null inside `extra` or `arguments` stays."""
        return self.model_dump(mode="json", exclude_none=True)


class Media(Part):
    media_type: str
    path: str
    duration_sec: float | None = None


class ContentPart(Part):
    type: Literal["text", "image", "audio"]
    text: str | None = None
    source: Media | None = None

    @model_validator(mode="after")
    def _holds_what_its_type_says(self) -> Self:
        if self.type == "text" and (self.text is None or self.source is not None):
            raise ValueError("a text part needs `text`, and may not have `source`")
        if self.type != "text" and (self.source is None or self.text is not None):
            raise ValueError(f"an {self.type} part needs `source`, and may not have `text`")
        return self


Content = str | list[ContentPart]


class Agent(Part):
    name: str
    version: str
    model_name: str | None = None
    tool_definitions: list[Json] | None = None
    extra: Json | None = None


class ToolCall(Part):
    tool_call_id: str
    function_name: str
    arguments: Json
    extra: Json | None = None


class Result(Part):
    source_call_id: str | None = None
    content: Content | None = None
    subagent_trajectory_ref: list[Json] | None = None
    extra: Json | None = None


class Observation(Part):
    results: list[Result]


class Metrics(Part):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cached_tokens: int | None = None
    cost_usd: float | None = None
    prompt_token_ids: list[int] | None = None
    completion_token_ids: list[int] | None = None
    logprobs: list[float] | None = None
    extra: Json | None = None


class FinalMetrics(Part):
    total_prompt_tokens: int | None = None
    total_completion_tokens: int | None = None
    total_cached_tokens: int | None = None
    total_cost_usd: float | None = None
    total_steps: int | None = Field(default=None, ge=0)
    extra: Json | None = None


class Step(Part):
    step_id: int = Field(ge=1)
    timestamp: str | None = None
    source: Literal["system", "user", "agent"]
    model_name: str | None = None
    reasoning_effort: str | float | None = None
    message: Content
    reasoning_content: str | None = None
    tool_calls: list[ToolCall] | None = None
    observation: Observation | None = None
    metrics: Metrics | None = None
    is_copied_context: bool | None = None
    llm_call_count: int | None = Field(default=None, ge=0)
    extra: Json | None = None

    @field_validator("timestamp")
    @classmethod
    def _is_iso_8601(cls, value: str | None) -> str | None:
        if value is not None:
            try:
                datetime.fromisoformat(value)
            except ValueError:
                raise ValueError("must be a time in ISO 8601, such as 2026-01-31T10:00:00Z") from None
        return value

    @model_validator(mode="after")
    def _only_an_agent_acts(self) -> Self:
        given = [name for name in AGENT_ONLY if getattr(self, name) is not None]
        if given and self.source != "agent":
            raise ValueError(f"`{given[0]}` is allowed only where `source` is agent")
        return self

    @model_validator(mode="after")
    def _results_answer_its_own_calls(self) -> Self:
        calls = {None, *(call.tool_call_id for call in self.tool_calls or ())}
        for result in self.observation.results if self.observation else ():
            if result.source_call_id not in calls:
                raise ValueError(
                    f"`source_call_id` {result.source_call_id!r} names no tool call of this step"
                )
        return self


class Trajectory(Part):
    schema_version: str = VERSION
    session_id: str | None = None
    trajectory_id: str | None = None
    agent: Agent
    steps: list[Step] = Field(min_length=1)
    notes: str | None = None
    final_metrics: FinalMetrics | None = None
    continued_trajectory_ref: str | None = None
    subagent_trajectories: list["Trajectory"] | None = None
    extra: Json | None = None

    @field_validator("schema_version")
    @classmethod
    def _is_known(cls, value: str) -> str:
        if value not in VERSIONS:
            raise ValueError(f"must be one of {VERSIONS[0]} to {VERSIONS[-1]}")
        return value

    @model_validator(mode="after")
    def _counts_its_steps(self) -> Self:
        for number, step in enumerate(self.steps, 1):
            if step.step_id != number:
                raise ValueError(
                    f"`step_id` must count 1, 2, 3 with no gap, but step {number} has {step.step_id}"
                )
        return self
