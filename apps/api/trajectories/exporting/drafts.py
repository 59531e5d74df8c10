"""Steps that do not yet know their place."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from apps.api.trajectories.atif import Json


@dataclass
class Call:
    name: str
    arguments: Json
    output: str | None = None  # none if it is not known
    facts: Json = field(default_factory=dict)


@dataclass(eq=False)
class Draft:
    at: float  # seconds since 1970
    source: str = "agent"
    message: str = ""
    calls: list[Call] = field(default_factory=list)
    observed: str | None = None  # apart from any call
    extra: Json = field(default_factory=dict)
    caveats: dict[str, str] = field(default_factory=dict)  # why it is incomplete, or may not replay
    span: tuple[float, float] | None = None  # when a command can have been running
    made_by: "Draft | None" = None


def numbered(drafts: Iterable[Draft]) -> list[Json]:
    numbers = {draft: number for number, draft in enumerate(sorted(drafts, key=lambda each: each.at), 1)}
    return [_step(draft, numbers) for draft in numbers]


def timestamp(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds")


def _step(draft: Draft, numbers: dict[Draft, int]) -> Json:
    number = numbers[draft]
    calls = {f"call-{number}-{place}": call for place, call in enumerate(draft.calls, 1)}
    results = [
        {"source_call_id": id, "content": call.output or "", **_given(extra=call.facts)}
        for id, call in calls.items()
        if call.output is not None or call.facts
    ]
    if draft.observed is not None:
        results.append({"content": draft.observed})
    made_by = draft.made_by and numbers[draft.made_by]
    return {
        "step_id": number,
        "timestamp": timestamp(draft.at),
        "source": draft.source,
        "message": draft.message,
        **_given(
            tool_calls=[
                {"tool_call_id": id, "function_name": call.name, "arguments": call.arguments}
                for id, call in calls.items()
            ],
            observation=_given(results=results),
            extra=draft.extra | _given(made_by_step=made_by, caveats=draft.caveats),
        ),
    }


def _given(**values: object) -> Json:
    return {name: value for name, value in values.items() if value}
