"""The numbered record of every call, as JSON Lines. It outlives the host and the container's stops."""

import asyncio
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

Call = dict[str, Any]

BATCH_CALLS, BATCH_BYTES = 200, 4 * 2**20
PREVIEW_CHARACTERS = 500
INTERRUPTED = "The systems stopped during this call. It may or may not have taken effect."
ABRIDGED = "The log of calls is large, so only the start of this is kept."


class Full(Exception):
    pass


class Log:
    def __init__(self, path: str, whole_bytes: int, most_calls: int) -> None:
        self._whole_bytes, self._most_calls = whole_bytes, most_calls
        self._begun = Path(path).with_name("begun")
        self._begun.mkdir(parents=True, exist_ok=True)
        self._file = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
        self._ends = [0]  # where each call's line ends, by its number
        self._numbers: dict[str, int] = {}  # by token
        self._grown = asyncio.Event()
        self._recover()

    def find(self, token: str) -> Call | None:
        number = self._numbers.get(token)
        return self._read(number - 1, number)[0] if number else None

    def begin(self, call: Call) -> None:
        """Note a call before it runs, so that it is neither lost nor repeated if the host dies in it."""
        if len(self._ends) > self._most_calls:
            raise Full(f"This sandbox has made {self._most_calls:,} calls, which is the most that it may.")
        (self._begun / call["token"]).write_text(json.dumps(call))

    def append(self, call: Call) -> Call:
        call = {"number": len(self._ends), **call}
        end = self._ends[-1]
        line = json.dumps(call if end < self._whole_bytes else _abridged(call)).encode() + b"\n"
        if os.pwrite(self._file, line, end) < len(line):
            os.ftruncate(self._file, end)
            raise Full("The call ran, but the disk has no room to log it.")
        os.fdatasync(self._file)
        self._count(call["token"], line)
        (self._begun / call["token"]).unlink(missing_ok=True)
        self._grown.set()
        self._grown = asyncio.Event()
        return call

    async def after(self, number: int, wait: float) -> list[Call]:
        with suppress(TimeoutError):
            async with asyncio.timeout(wait):
                while number >= len(self._ends) - 1:
                    await self._grown.wait()
        last = min(len(self._ends) - 1, number + BATCH_CALLS)
        while last > number + 1 and self._ends[last] - self._ends[number] > BATCH_BYTES:
            last -= 1
        return self._read(number, last) if last > number else []

    def _read(self, after: int, last: int) -> list[Call]:
        start, end = self._ends[after], self._ends[last]
        return [json.loads(line) for line in os.pread(self._file, end - start, start).splitlines()]

    def _count(self, token: str, line: bytes) -> None:
        self._numbers[token] = len(self._ends)
        self._ends.append(self._ends[-1] + len(line))

    def _recover(self) -> None:
        with open(self._file, "rb", closefd=False) as lines, suppress(ValueError):
            for line in lines:
                if line.endswith(b"\n"):
                    self._count(json.loads(line)["token"], line)
        os.ftruncate(self._file, self._ends[-1])  # A half-written line was never replied to.
        for note in sorted(self._begun.iterdir(), key=lambda note: note.stat().st_mtime_ns):
            if note.name not in self._numbers:
                with suppress(ValueError):  # A half-written note's call never ran.
                    ending = {"seconds": 0, "is_error": True, "result": INTERRUPTED, "truncated": False}
                    self.append(json.loads(note.read_bytes()) | ending)
            note.unlink(missing_ok=True)


def _abridged(call: Call) -> Call:
    call = dict(call)
    for part in ("arguments", "result"):
        text = json.dumps(call[part], ensure_ascii=False)
        if len(text) > PREVIEW_CHARACTERS:
            preview = text[:PREVIEW_CHARACTERS]
            notice = {"_truncated": True, "_total_chars": len(text), "_note": ABRIDGED, "_preview": preview}
            is_message = part == "result" and call["is_error"]
            call[part] = call[part][:PREVIEW_CHARACTERS] if is_message else notice
            call["truncated"] |= part == "result"
    return call
