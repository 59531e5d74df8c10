"""One system: its tools, and the thread that they run on."""

import asyncio
import gc
import inspect
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import pydantic_core
from mcp import types
from mcp.server.fastmcp.tools import Tool

from systems_host.signatures import typed_signature
from systems_host.truncation import truncate

LIST = "__list__"
MOST_ERROR_CHARACTERS = 20_000


@dataclass(frozen=True)
class Outcome:
    result: Any  # a JSON value, or the error's text
    is_error: bool = False
    truncated: bool = False
    content: list[types.ContentBlock] = field(default_factory=list)  # as the SDK sends it
    structured: dict[str, Any] | None = None


def failure(text: str) -> Outcome:
    text = text[:MOST_ERROR_CHARACTERS].encode(errors="replace").decode()
    return Outcome(text, is_error=True, content=[types.TextContent(type="text", text=text)])


class System:
    def __init__(self, name: str) -> None:
        self.name = name
        self.fault = ""
        self.tools: dict[str, Tool] = {}
        self.turn = asyncio.Lock()
        # A module may open its database as it is imported, and SQLite ties a connection to its thread.
        self.thread = ThreadPoolExecutor(1, name)
        self._runner = asyncio.Runner()

    def add(self, name: str, function: Callable[..., Any]) -> None:
        async def entry(**arguments: Any) -> Any:
            try:
                result = function(**arguments)
                return await result if inspect.isawaitable(result) else result
            except (SystemExit, KeyboardInterrupt) as error:
                raise RuntimeError("it tried to end the process") from error

        entry.__name__, entry.__doc__ = function.__name__, inspect.getdoc(function)
        entry.__signature__ = typed_signature(function)
        description = (entry.__doc__ or "").strip().partition("\n")[0].strip() or name
        try:
            self.tools[name] = Tool.from_function(entry, name, description=description)
        except Exception:  # A return type that the SDK cannot describe need not cost the system its tools.
            self.tools[name] = Tool.from_function(
                entry, name, description=description, structured_output=False
            )

    def listing(self) -> list[types.Tool]:
        return [
            types.Tool(
                name=tool.name,
                description=tool.description,
                inputSchema=tool.parameters,
                outputSchema=tool.output_schema,
            )
            for tool in self.tools.values()
        ]

    def described(self) -> dict[str, Any]:
        tools = [
            {
                "name": tool.name,
                "description": tool.description,
                "doc": tool.fn.__doc__ or "",
                "input_schema": tool.parameters,
            }
            for tool in self.tools.values()
        ]
        return {"name": self.name, "tools": _plain(tools)}

    def run(self, name: str, arguments: dict[str, Any]) -> Outcome:
        """To be called on the system's thread."""
        if name == LIST:
            listed = _plain(
                [tool.model_dump(exclude={"outputSchema"}, exclude_unset=True) for tool in self.listing()]
            )
            return Outcome(
                listed, content=[types.TextContent(type="text", text=json.dumps(t)) for t in listed]
            )
        if not (tool := self.tools.get(name)):
            return failure(f"Unknown tool: {name}")
        outcome = self._call(tool, arguments)
        if outcome.is_error:
            # Its traceback may hold an open connection, and with it the database's write lock.
            gc.collect()
        return outcome

    def _call(self, tool: Tool, arguments: dict[str, Any]) -> Outcome:
        try:
            returned = self._runner.run(tool.run(arguments))
        except Exception as error:
            return failure(str(error))
        try:
            result, truncated = truncate(returned)
            converted = tool.fn_metadata.convert_result(result)
            content, structured = converted if isinstance(converted, tuple) else (converted, None)
            return Outcome(_plain(result), truncated=truncated, content=content, structured=structured)
        except Exception as error:
            return failure(f"Error executing tool {tool.name}: {error}")


def _plain(value: Any) -> Any:
    """What the SDK would send, but with NaN and Infinity as text, since no browser parses them."""
    return json.loads(pydantic_core.to_json(value, fallback=str), parse_constant=str)
