"""Runs in a container: one session of the official client. A call of no tool lists the tools."""

import asyncio
import json
import sys

from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client


async def main(port, calls):
    async with (
        streamable_http_client(f"http://127.0.0.1:{port}/mcp") as (read, write, _),
        ClientSession(read, write) as session,
    ):
        await session.initialize()
        for tool, arguments in json.loads(calls):
            reply = await (session.list_tools() if tool is None else session.call_tool(tool, arguments))
            print(reply.model_dump_json())


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
