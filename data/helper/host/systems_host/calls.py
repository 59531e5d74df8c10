"""The one path that every call takes, whether it came over MCP or from the console."""

import asyncio
import json
import os
import time
import uuid
from typing import Any

from systems_host.log import Call, Log
from systems_host.system import Outcome, System, failure

MOST_ARGUMENT_CHARACTERS = 1_000_000
MOST_NAME_CHARACTERS = 200
PARTING_SECONDS = 0.2  # for the last replies to leave


class Calls:
    def __init__(self, systems: dict[str, System], log: Log, seconds: int) -> None:
        self.systems, self.log, self._seconds = systems, log, seconds
        self._open: dict[str, asyncio.Task[tuple[Call, Outcome]]] = {}
        self._running = 0
        self._ending = False

    async def make(
        self, system: str, tool: str, arguments: Any, via: str, key: str = "", token: str = ""
    ) -> tuple[Call, Outcome | None]:
        """Calls with one token run once. One that had ended before has no outcome, only its record."""
        token = token or uuid.uuid4().hex
        if token not in self._open:
            if earlier := self.log.find(token):
                return earlier, None
            names = {"via": via, "key": key, "system": system, "tool": tool}
            call = {name: text[:MOST_NAME_CHARACTERS] for name, text in names.items()} | {"token": token}
            self._open[token] = asyncio.create_task(self._make(call, arguments))
            self._open[token].add_done_callback(lambda _: self._open.pop(token))
        # A caller that goes away does not take the record with it.
        return await asyncio.shield(self._open[token])

    async def _make(self, call: Call, arguments: Any) -> tuple[Call, Outcome]:
        system = self.systems.get(call["system"])
        call["arguments"], problem = _recordable(arguments)
        if not system:
            problem = f"Unknown system: {call['system']}. The systems are {', '.join(self.systems)}."
        elif system.fault:
            problem = f"The system {system.name} is not running: {system.fault}."
        async with system.turn if system else asyncio.Lock():
            if self._ending:
                await asyncio.Future()  # The caller sends it again, to the next host.
            call["at"], began = time.time(), time.monotonic()
            self.log.begin(call)
            self._running += 1
            try:
                outcome = failure(problem) if problem else await self._run(system, call["tool"], arguments)
                call["seconds"] = round(time.monotonic() - began, 4)
                call |= {name: getattr(outcome, name) for name in ("is_error", "result", "truncated")}
                return self.log.append(call), outcome
            finally:
                self._running -= 1
                if self._ending and not self._running:
                    asyncio.get_running_loop().call_later(PARTING_SECONDS, os._exit, 0)

    async def _run(self, system: System, tool: str, arguments: dict[str, Any]) -> Outcome:
        running = asyncio.wrap_future(system.thread.submit(system.run, tool, arguments))
        for _ in range(self._seconds):  # Second by second, so that a pause of the container counts as one.
            await asyncio.wait([running], timeout=1)
            if running.done():
                return running.result()
        # A thread cannot be stopped. A new host frees the system, and rolls back what the tool left open.
        self._ending = True
        return failure(f"The tool {tool} was stopped after {self._seconds} seconds.")


def _recordable(arguments: Any) -> tuple[dict[str, Any], str]:
    """The arguments for the log, and why they are refused if they are."""
    if not isinstance(arguments, dict):
        return {}, "The arguments must be a JSON object."
    text = json.dumps(arguments, ensure_ascii=False)
    if len(text) > MOST_ARGUMENT_CHARACTERS:
        return {}, f"The arguments have {len(text):,} characters; the most is {MOST_ARGUMENT_CHARACTERS:,}."
    return json.loads(text.encode(errors="replace"), parse_constant=str), ""
