"""What a step holds, in the form that its readers want."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from apps.api.trajectories.atif import Content, ContentPart, Result, Step, ToolCall


@dataclass(frozen=True)
class Call:
    call: ToolCall
    results: list[Result]

    @property
    def tool(self) -> str:
        """Without the prefix that a harness gives the tools of a server."""
        return re.split(r"__|[./]", self.call.function_name)[-1].lower()

    @property
    def submits(self) -> bool:
        return self.tool == "submit"

    @property
    def failed(self) -> bool:
        extras = (result.extra or {} for result in self.results)
        return any(extra.get("error") or extra.get("is_error") for extra in extras)

    @property
    def output(self) -> str:
        return "\n".join(text_of(result.content) for result in self.results)


def calls_of(step: Step) -> list[Call]:
    """A result that names no call belongs to the step's call if there is just one."""
    calls = step.tool_calls or []
    answering: dict[str | None, list[Result]] = {}
    for result in step.observation.results if step.observation else ():
        lone = calls[0].tool_call_id if len(calls) == 1 else None
        answering.setdefault(result.source_call_id or lone, []).append(result)
    return [Call(call, answering.get(call.tool_call_id, [])) for call in calls]


def loose_results(step: Step) -> list[Result]:
    results = step.observation.results if step.observation and len(step.tool_calls or ()) != 1 else []
    return [result for result in results if not result.source_call_id]


def all_calls(steps: Iterable[Step]) -> Iterator[Call]:
    return (call for step in steps for call in calls_of(step))


def text_of(content: Content | None) -> str:
    """An image or a sound is named, and never opened."""
    return content if isinstance(content, str) else "\n".join(map(_words, content or ()))


def written(content: Content) -> str:
    """Its text alone."""
    return content if isinstance(content, str) else "\n".join(part.text for part in content if part.text)


def _words(part: ContentPart) -> str:
    if part.source is None:
        return part.text or ""
    return f"[{part.type.capitalize()}, not loaded: {part.source.media_type[:100]}, {part.source.path[:200]}]"
