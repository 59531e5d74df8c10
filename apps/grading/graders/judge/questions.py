"""What is asked of the judge, what comes back, and who keeps a record of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from apps.decoding import as_text

T = TypeVar("T")


WORTH_REPEATING = (408, 409, 425, 429)  # and every 5xx


class Unusable(Exception):
    """A reply that holds no verdict. Solvers read the message, so it quotes nothing."""


@dataclass(frozen=True)
class Question(Generic[T]):
    messages: Sequence[Mapping[str, str]]
    parse: Callable[[str], T]  # raises Unusable
    model: str
    max_tokens: int
    reasoning_effort: str | None = None
    response_format: Mapping[str, Any] | None = None

    @property
    def request(self) -> dict[str, Any]:
        effort = {"reasoning_effort": self.reasoning_effort} if self.reasoning_effort else {}
        limit = {"max_completion_tokens": self.max_tokens}
        shape = {"response_format": self.response_format} if self.response_format else {}
        # A document's text can hold half a surrogate pair, on which the SDK's encoder fails.
        messages = [{**message, "content": as_text(message["content"])} for message in self.messages]
        return {"model": self.model, **limit, **effort, **shape, "messages": messages}


@dataclass
class Exchange:
    """One attempt."""

    request: dict[str, Any]
    status: int | None = None
    reply: str = ""  # the body as it came, less the key
    problem: str = ""  # why it gave no verdict
    input_tokens: int | None = None
    output_tokens: int | None = None
    seconds: float = 0

    @property
    def met_outage(self) -> bool:
        return self.status is None or self.status >= 500 or self.status in WORTH_REPEATING

    @property
    def was_answered(self) -> bool:
        return self.status is not None and self.status < 300


@dataclass
class Ruling(Generic[T]):
    verdict: T | None = None
    exchanges: list[Exchange] = field(default_factory=list)


class Journal(Protocol):
    """Where attempts outlive the run that made them."""

    def recall(self, request: dict[str, Any]) -> list[Exchange]: ...

    def begin(self, exchange: Exchange) -> int: ...

    def complete(self, number: int, exchange: Exchange) -> None: ...


class Meter(Protocol):
    """Where every request is counted, whatever becomes of its reply."""

    def begin(self, model: str) -> int: ...

    def complete(self, number: int, exchange: Exchange) -> None: ...
