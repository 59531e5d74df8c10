"""The console's channel: a line of JSON each way, on a socket file that the loopback does not reach."""

import asyncio
import json
from contextlib import closing, suppress
from typing import Any

from systems_host.calls import Calls
from systems_host.log import Full

SOCKET = "/run/mimo-console/control"
MOST_REQUEST_BYTES = 16 * 2**20


async def listen(calls: Calls) -> asyncio.Server:
    async def converse(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(ConnectionError):
            while (line := await reader.readline()).endswith(b"\n"):
                try:
                    reply = {"value": await _answer(calls, **json.loads(line))}
                except Full as error:
                    reply = {"error": str(error)}
                except Exception as error:
                    reply = {"error": f"The systems' host failed with {type(error).__name__}."}
                writer.write(json.dumps(reply).encode() + b"\n")
                await writer.drain()

    return await asyncio.start_unix_server(converse, SOCKET, limit=MOST_REQUEST_BYTES)


async def _answer(calls: Calls, action: str, **details: Any) -> Any:
    match action:
        case "faults":
            return {name: system.fault for name, system in calls.systems.items() if system.fault}
        case "catalogue":
            return [system.described() for system in calls.systems.values()]
        case "call":
            return (await calls.make(**details))[0]
        case "calls_after":
            return await calls.log.after(**details)
    raise ValueError(action)
