"""The one client for every judged family, on any OpenAI-compatible endpoint."""

import asyncio
import json
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from apps.jobs.errors import Failure

from .endpoints import Endpoint

if TYPE_CHECKING:  # importing it takes a second, which most commands need not pay
    from openai import AsyncOpenAI

T = TypeVar("T")

WAITS = (2.0, 5.0, 15.0)  # between the four attempts, if the endpoint failed and named no time
LONGEST_WAIT = 120.0
REPLY_KEPT = 200_000  # characters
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
        return {"model": self.model, **limit, **effort, **shape, "messages": list(self.messages)}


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


@dataclass
class Ruling(Generic[T]):
    verdict: T | None = None
    exchanges: list[Exchange] = field(default_factory=list)


@dataclass(frozen=True)
class Judge:
    endpoint: Endpoint
    timeout: float = 180  # for the whole of one attempt
    parallel: int = 8
    waits: Sequence[float] = WAITS

    def ask(
        self, questions: Sequence[Question[T]], heartbeat: Callable[[int], None] = lambda settled: None
    ) -> list[Ruling[T]]:
        """A ruling for each question. If `heartbeat` raises, the requests under way are dropped."""
        if problem := self.endpoint.problem:
            raise Failure(f"The judge is set up wrongly: {problem}")
        settled: list[Ruling[T]] = []
        stop = threading.Event()
        # The loop has a thread of its own, since the heartbeat uses the database.
        with ThreadPoolExecutor(1) as thread:
            asking = thread.submit(asyncio.run, self._ask_all(questions, settled, stop))
            try:
                while not asking.done():
                    heartbeat(len(settled))
                    wait([asking], timeout=0.5)
            finally:
                stop.set()
            return asking.result()

    def _client(self) -> "AsyncOpenAI":
        from openai import AsyncOpenAI, Omit

        endpoint = self.endpoint
        headers: dict[str, Any] = dict.fromkeys(endpoint.foreign_headers, Omit())
        for name in {name for name in headers if name.lower() == "authorization"}:
            headers[name] = f"Bearer {endpoint.key}"
        return AsyncOpenAI(
            api_key=endpoint.key, base_url=endpoint.url, default_headers=headers, max_retries=0, timeout=None
        )

    async def _ask_all(
        self, questions: Sequence[Question[T]], settled: list[Ruling[T]], stop: threading.Event
    ) -> list[Ruling[T]]:
        places = asyncio.Semaphore(self.parallel)

        async def settle(question: Question[T]) -> Ruling[T]:
            async with places:
                settled.append(ruling := await self._ask(client, question))
                return ruling

        async with self._client() as client:
            everything = asyncio.gather(*map(settle, questions))
            while not everything.done():
                if stop.is_set():
                    everything.cancel()
                await asyncio.wait([everything], timeout=0.2)
            return everything.result()

    async def _ask(self, client: "AsyncOpenAI", question: Question[T]) -> Ruling[T]:
        ruling: Ruling[T] = Ruling()
        for pause in (*self.waits, None):
            ruling.exchanges.append(exchange := Exchange(question.request))
            headers = await self._send(client, exchange)
            status = exchange.status
            if not exchange.problem:
                try:
                    ruling.verdict = question.parse(_content(exchange))
                    break
                except Unusable as unusable:
                    exchange.problem = str(unusable)
                    continue
                finally:
                    exchange.reply = exchange.reply[:REPLY_KEPT]
            if pause is None or (status and status < 500 and status not in WORTH_REPEATING):
                break
            await asyncio.sleep(retry_after(headers, pause))
        return ruling

    async def _send(self, client: "AsyncOpenAI", exchange: Exchange) -> Mapping[str, str]:
        """Fill in what came back, and return its headers."""
        from openai import APIConnectionError, APIStatusError

        began = time.monotonic()
        try:
            # The SDK's own timeout is for each read, so a reply that trickles would never meet it.
            async with asyncio.timeout(self.timeout):
                raw = await client.chat.completions.with_raw_response.create(**exchange.request)
            response = raw.http_response
            # A key as short as a word is a local server's placeholder, and may well occur in a verdict.
            exchange.reply = self._redact(response.text) if len(self.endpoint.key) >= 8 else response.text
        except APIStatusError as error:
            response = error.response
            exchange.reply = self._redact(response.text)[:REPLY_KEPT]
            exchange.problem = f"the endpoint answered with status {response.status_code}"
        except TimeoutError:
            exchange.problem = f"no reply came within {self.timeout:g} s"
            return {}
        except APIConnectionError as error:
            exchange.problem = f"the endpoint could not be reached ({type(error.__cause__).__name__})"
            return {}
        finally:
            exchange.seconds = time.monotonic() - began
        exchange.status = response.status_code
        return response.headers

    def _redact(self, text: str) -> str:
        key = self.endpoint.key
        return text.replace(key, "[key]").replace(key.replace("/", r"\/"), "[key]")


def retry_after(headers: Mapping[str, str], otherwise: float) -> float:
    asked, seconds = headers.get("retry-after", ""), otherwise
    with suppress(ValueError):
        seconds = parsedate_to_datetime(asked).timestamp() - time.time()
    with suppress(ValueError):
        seconds = float(asked)
    return max(0.0, min(seconds, LONGEST_WAIT))


def _content(exchange: Exchange) -> str:
    try:
        body = json.loads(exchange.reply)
        usage = body.get("usage") or {}
        counts = (usage.get("prompt_tokens"), usage.get("completion_tokens"))
        exchange.input_tokens, exchange.output_tokens = (n if isinstance(n, int) else None for n in counts)
        choice = body["choices"][0]
        reason, content = choice.get("finish_reason"), choice["message"].get("content")
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Unusable("the reply was not a chat completion") from None
    if reason in ("length", "content_filter"):
        raise Unusable("the reply was cut off")
    if not isinstance(content, str) or not content.strip():
        raise Unusable("the reply was empty")
    return content
