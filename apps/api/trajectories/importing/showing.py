"""A step as the reading page shows it. All of it is text, and no page holds more than a bounded amount."""

import json
from dataclasses import dataclass
from typing import Any

from apps.api.trajectories.atif import Result, Step
from apps.api.trajectories.importing import steps

OPEN_CHARACTERS, OPEN_LINES = 1200, 12  # anything longer is folded
KEPT = 20_000  # characters of one text: its start and its end
MOST_CALLS = 50


@dataclass(frozen=True)
class Text:
    label: str
    whole: str
    code: bool = False

    @property
    def lines(self) -> int:
        return self.whole.rstrip("\n").count("\n") + 1

    @property
    def folded(self) -> bool:
        return len(self.whole) > OPEN_CHARACTERS or self.lines > OPEN_LINES

    @property
    def opening(self) -> str:
        return " ".join(self.whole[:200].split())

    @property
    def shown(self) -> str:
        if (cut := len(self.whole) - KEPT) <= 0:
            return self.whole.rstrip("\n")
        gap = f"[{cut:,} characters are left out here. The step's JSON has them.]"
        return f"{self.whole[: KEPT // 2]}\n\n{gap}\n\n{self.whole[-KEPT // 2 :]}"


@dataclass(frozen=True)
class ShownCall:
    name: str
    failed: bool
    texts: list[Text]


@dataclass(frozen=True)
class ShownStep:
    step: Step
    texts: list[Text]
    calls: list[ShownCall]
    results: list[Text]  # of no call
    left_out: int  # calls and results


def step_of(data: dict[str, Any]) -> ShownStep:
    step = Step.model_validate(data)
    texts = [Text("Reasoning", step.reasoning_content or ""), Text("Message", steps.text_of(step.message))]
    calls, loose = steps.calls_of(step), steps.loose_results(step)
    return ShownStep(
        step,
        [text for text in texts if text.whole.strip()],
        [_call(call) for call in calls[:MOST_CALLS]],
        [_results([result]) for result in loose[:MOST_CALLS]],
        len(calls[MOST_CALLS:]) + len(loose[MOST_CALLS:]),
    )


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)


def _call(call: steps.Call) -> ShownCall:
    """Each argument stands alone, so that a command or a file reads as it was written."""
    arguments = call.call.arguments
    named = arguments if len(arguments) <= OPEN_LINES else {"Arguments": arguments}
    texts = [Text(name[:60], _argument(value), code=True) for name, value in named.items()]
    results = [_results(call.results)] if call.results else []
    return ShownCall(call.call.function_name[:200], call.failed, texts + results)


def _argument(value: Any) -> str:
    short = json.dumps(value, ensure_ascii=False)
    return short if not isinstance(value, str) and len(short) <= 100 else as_text(value)


def _results(results: list[Result]) -> Text:
    parts, label = [], "Result"
    for result in results:
        parts.append(steps.text_of(result.content))
        if references := result.subagent_trajectory_ref:
            parts.append(f"[Subagent, not loaded: {json.dumps(references, ensure_ascii=False)}]")
        if isinstance(code := (result.extra or {}).get("exit_code"), int):
            label = f"Result, exit {code}"[:60]
    return Text(label, "\n".join(filter(None, parts)) or "(empty)", code=True)
