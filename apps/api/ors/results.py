"""What a tool call comes to, in the standard's shapes."""

from typing import Any, Literal

Result = dict[str, Any]


def block(text: str) -> dict[str, Any]:
    return {"type": "text", "text": text, "detail": None}


def output(text: str, *, reward: float | None = None, **metadata: Any) -> Result:
    """A reward, and nothing else, finishes the episode."""
    said = {"blocks": [block(text)], "metadata": metadata or None}
    return {"ok": True, "output": {**said, "reward": reward, "finished": reward is not None}}


def failure(text: str) -> Result:
    """The tool ran and could not do it. The model reads why, and goes on."""
    return output(f"Error: {text}", error=True)


def invalid(reason: Literal["not_found", "input_validation", "episode_finished"], text: str) -> Result:
    return {"ok": False, "error": text, "reason": reason}
