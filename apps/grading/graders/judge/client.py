"""Sending questions to the endpoint, several at once, and again after a failed attempt."""

import asyncio
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from apps.jobs.errors import Failure
from apps.jobs.outages import Outage

from ..endpoints import Endpoint
from .errands import Errands
from .questions import Exchange, Journal, Meter, Question, Ruling
from .replies import REPLY_KEPT, read_verdict, retry_after

if TYPE_CHECKING:  # importing it takes a second, which most commands need not pay
    from openai import AsyncOpenAI

T = TypeVar("T")

WAITS = (2.0, 5.0, 15.0)  # between the four attempts, if the endpoint failed and named no time
CUT_SHORT = "the console stopped before a reply came"
BAD_ENVIRONMENT = (
    "the server's proxy or certificate settings cannot be used. Check ALL_PROXY, HTTPS_PROXY and "
    "SSL_CERT_FILE. A socks5:// proxy needs the package socksio."
)


class JudgeDown(Outage):
    longest_pause = timedelta(minutes=15)

    def __init__(self, problem: str) -> None:
        super().__init__(f"The judge is not answering: {problem}.")
        self.label = f"Waiting for the judge: {problem}. It will be asked again."


@dataclass(frozen=True)
class Judge:
    endpoint: Endpoint
    timeout: float = 180  # for the whole of one attempt
    parallel: int = 8
    waits: Sequence[float] = WAITS
    journal: Journal | None = None
    patient: bool = False  # raises JudgeDown, in place of giving a ruling that an outage left empty
    meter: Meter | None = None

    def ask(
        self, questions: Sequence[Question[T]], heartbeat: Callable[[int], None] = lambda settled: None
    ) -> list[Ruling[T]]:
        """A ruling for each question. If `heartbeat` raises, the requests under way are dropped."""
        if problem := self.endpoint.problem:
            raise Failure(f"The judge is set up wrongly: {problem}")
        cases = [(question, self._recalled(question)) for question in questions]
        if self.patient and (unheard := [case for case in cases if _awaits_judge(case[1])]):
            # One request shows whether it is back.
            self._hear(unheard[:1], lambda settled: heartbeat(len(cases) - len(unheard)), once=True)
        self._hear(cases, heartbeat)
        return [ruling for _, ruling in cases]

    def _recalled(self, question: Question[T]) -> Ruling[T]:
        ruling: Ruling[T] = Ruling(exchanges=self.journal.recall(question.request) if self.journal else [])
        if ruling.exchanges and not ruling.exchanges[-1].problem:
            read_verdict(question, ruling)
        return ruling

    def _hear(
        self,
        cases: Sequence[tuple[Question[T], Ruling[T]]],
        heartbeat: Callable[[int], None],
        once: bool = False,
    ) -> None:
        settled: list[Ruling[T]] = []
        stop, errands = threading.Event(), Errands()
        # The loop has a thread of its own, since the heartbeat and the journal use the database.
        with ThreadPoolExecutor(1) as thread:
            asking = thread.submit(asyncio.run, self._ask_all(cases, settled, stop, errands, once))
            asking.add_done_callback(errands.wake)
            try:
                while not asking.done():
                    heartbeat(len(settled))
                    errands.do_next(0.5)
            finally:
                stop.set()
            asking.result()
        if self.patient and (unheard := next(filter(_awaits_judge, settled), None)):
            raise JudgeDown(unheard.exchanges[-1].problem)

    def _client(self) -> "AsyncOpenAI":
        from openai import AsyncOpenAI, Omit

        endpoint = self.endpoint
        headers: dict[str, Any] = dict.fromkeys(endpoint.foreign_headers, Omit())
        for name in {name for name in headers if name.lower() == "authorization"}:
            headers[name] = f"Bearer {endpoint.key}"
        options: dict[str, Any] = {"default_headers": headers, "max_retries": 0, "timeout": None}
        try:
            return AsyncOpenAI(api_key=endpoint.key, base_url=endpoint.url, **options)
        except (ImportError, ValueError, OSError) as error:  # Its text may hold a proxy's password.
            raise Failure(f"The judge is set up wrongly: {BAD_ENVIRONMENT}") from error

    async def _ask_all(
        self,
        cases: Sequence[tuple[Question[T], Ruling[T]]],
        settled: list[Ruling[T]],
        stop: threading.Event,
        errands: Errands,
        once: bool,
    ) -> None:
        places = asyncio.Semaphore(self.parallel)

        async def settle(question: Question[T], ruling: Ruling[T]) -> None:
            # Replies that earlier runs paid for count among the attempts.
            pauses = (*self.waits, None)[sum(each.was_answered for each in ruling.exchanges) :]
            async with places:
                if ruling.verdict is None:
                    await self._ask(client, question, ruling, pauses[-1:] if once else pauses, errands)
                settled.append(ruling)

        async with self._client() as client:
            everything = asyncio.gather(*(settle(*case) for case in cases))
            while not everything.done():
                if stop.is_set():
                    everything.cancel()
                await asyncio.wait([everything], timeout=0.2)
            everything.result()

    async def _ask(
        self,
        client: "AsyncOpenAI",
        question: Question[T],
        ruling: Ruling[T],
        pauses: Sequence[float | None],
        errands: Errands,
    ) -> None:
        for pause in pauses:
            if journal := self.journal:
                number = await errands.have(
                    partial(journal.begin, Exchange(question.request, problem=CUT_SHORT))
                )
            if meter := self.meter:
                call = await errands.have(partial(meter.begin, question.model))
            ruling.exchanges.append(exchange := Exchange(question.request))
            headers = await self._send(client, exchange)
            if replied := not exchange.problem:
                read_verdict(question, ruling)
            if journal:
                await errands.have(partial(journal.complete, number, exchange))
            if meter:
                await errands.have(partial(meter.complete, call, exchange))
            if not exchange.problem or pause is None or not (replied or exchange.met_outage):
                return
            if not replied:
                await asyncio.sleep(retry_after(headers, pause))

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


def _awaits_judge(ruling: Ruling[T]) -> bool:
    return bool(ruling.exchanges) and ruling.exchanges[-1].met_outage
