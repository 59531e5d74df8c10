"""The systems as MCP servers over streamable HTTP: a port each, and one web server for all."""

import json
import socket
from contextlib import AsyncExitStack
from typing import Any

import uvicorn
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from systems_host.calls import Calls
from systems_host.system import System

SHELL = "mimo-console/shell"  # in the `_meta` of a request from the `mcp_call` command


def listen(systems: dict[str, System], ports: dict[str, int]) -> dict[str, socket.socket]:
    sockets = {}
    for name, system in systems.items():
        try:
            sockets[name] = socket.create_server(("127.0.0.1", ports[name]))
        except (OSError, OverflowError):
            system.fault = system.fault or f"its port, {ports[name]}, cannot be opened"
    return sockets


async def serve(calls: Calls, sockets: dict[str, socket.socket]) -> None:
    managers = {
        listener.getsockname()[1]: StreamableHTTPSessionManager(_server(calls, calls.systems[name]))
        for name, listener in sockets.items()
    }

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"].rstrip("/") == "/mcp":
            await managers[scope["server"][1]].handle_request(scope, receive, send)
        else:
            await PlainTextResponse("Not Found", 404)(scope, receive, send)

    options = {"lifespan": "off", "ws": "none", "log_config": None, "access_log": False}
    async with AsyncExitStack() as stack:
        for manager in managers.values():
            await stack.enter_async_context(manager.run())
        await uvicorn.Server(uvicorn.Config(application, **options)).serve(list(sockets.values()))


def _server(calls: Calls, system: System) -> Server:
    server = Server(system.name)

    @server.list_tools()
    async def list_tools() -> list[types.Tool]:
        return system.listing()

    # As in FastMCP, the tool's model checks the arguments. Unlike the schema, it takes "7" for 7.
    @server.call_tool(validate_input=False)
    async def call_tool(name: str, arguments: dict[str, Any]) -> types.CallToolResult:
        meta = server.request_context.meta
        from_shell = bool(meta and meta.model_extra.get(SHELL))
        call, outcome = await calls.make(system.name, name, arguments, "shell" if from_shell else "mcp")
        if from_shell and not outcome.is_error:  # Blocks do not tell a list of one from its element.
            return types.CallToolResult(
                content=[types.TextContent(type="text", text=json.dumps(call["result"]))]
            )
        return types.CallToolResult(
            content=outcome.content, structuredContent=outcome.structured, isError=outcome.is_error
        )

    async def nothing() -> list[Any]:
        return []

    # Clients ask for these as they connect, and FastMCP answers.
    for register in (server.list_resources, server.list_resource_templates, server.list_prompts):
        register()(nothing)
    return server
