"""Reading a reply: its verdict, its token counts, and how long it asks us to wait."""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

from .questions import Exchange, Question, Ruling, Unusable

T = TypeVar("T")


LONGEST_WAIT = 120.0
REPLY_KEPT = 200_000  # characters
# The first two are OpenAI's. vLLM adds the next three, and Mistral the last.
UNFINISHED = ("length", "content_filter", "abort", "error", "repetition", "model_length")


def retry_after(headers: Mapping[str, str], otherwise: float) -> float:
    asked, seconds = headers.get("retry-after", ""), otherwise
    with suppress(ValueError):
        seconds = parsedate_to_datetime(asked).timestamp() - time.time()
    with suppress(ValueError):
        seconds = float(asked)
    return max(0.0, min(seconds, LONGEST_WAIT))


def read_verdict(question: Question[T], ruling: Ruling[T]) -> None:
    exchange = ruling.exchanges[-1]
    try:
        ruling.verdict = question.parse(_content(exchange))
    except Unusable as unusable:
        exchange.problem = str(unusable)
    exchange.reply = exchange.reply[:REPLY_KEPT]


def _content(exchange: Exchange) -> str:
    try:
        body = json.loads(exchange.reply)
        usage = body.get("usage") or {}
        counts = (usage.get("prompt_tokens"), usage.get("completion_tokens"))
        exchange.input_tokens, exchange.output_tokens = (n if isinstance(n, int) else None for n in counts)
        choice = body["choices"][0]
        reason, content = choice.get("finish_reason"), answer_in(choice["message"])
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Unusable("the reply was not a chat completion") from None
    if reason in UNFINISHED:
        raise Unusable("the reply was cut off")
    if not content.strip():
        raise Unusable("the model refused" if choice["message"].get("refusal") else "the reply was empty")
    return content


def answer_in(message: Mapping[str, Any]) -> str:
    """Without the thinking that came before it."""
    content = message.get("content") or ""
    if isinstance(content, list):  # as from Mistral's reasoning models
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    if content.lstrip().startswith("<think>"):
        return content.partition("</think>")[2]
    # Some chat templates put the opening tag in the prompt. A tag that JSON only quotes starts no line.
    may_quote = "\n</think>" in content or content.lstrip().startswith(("{", "```"))
    return content.split("\n</think>" if may_quote else "</think>", 1)[-1]
