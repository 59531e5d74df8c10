"""What a model is given for each family: its prompt and its tools."""

from collections.abc import Iterable
from typing import Any

from apps.api.ors import results, tools
from apps.episodes.models import Episode
from apps.families import FAMILIES, support_for

IN_A_SANDBOX = (tools.Bash, tools.View, tools.StrReplace, tools.Insert, tools.Create)
SYSTEMS = 'These systems answer mcp_call: {}. The tool "__list__" lists the tools of each.'


def of_family(family: str) -> dict[str, type[tools.Tool]]:
    set_up = FAMILIES[family].set_up
    if set_up is None:
        return {tools.SubmitPiece.name: tools.SubmitPiece}
    systems = (tools.McpCall,) if set_up.systems else ()
    offered: list[type[tools.Tool]] = [*IN_A_SANDBOX, *systems, tools.Submit]
    return {tool.name: tool for tool in offered}


def listing(families: Iterable[str]) -> dict[str, Any]:
    """A terminal tool is not shown to the model. Its harness gives it the model's last message."""
    offered = {name: tool for family in families for name, tool in of_family(family).items()}
    shown = [_described(tool) for tool in offered.values() if tool is not tools.SubmitPiece]
    terminal = {"name": "submit", "arg": "abc", "description": _described(tools.SubmitPiece)["description"]}
    return {
        "tools": shown,
        "terminal_tool": terminal if tools.SubmitPiece in offered.values() else None,
        "supports_score_group": False,
    }


def _described(tool: type[tools.Tool]) -> dict[str, Any]:
    schema = tool.model_json_schema()
    description = " ".join(schema.pop("description").split())
    return {"name": tool.name, "description": description, "input_schema": schema}


def prompt(episode: Episode) -> list[dict[str, Any]]:
    """The brief and the rules that a person reads, and what the workbench would show them."""
    parts = [episode.revision.spec.brief, support_for(episode.task).rules]
    if sandbox := episode.sandbox:
        if sandbox.folder and sandbox.folder.ports:
            parts.append(SYSTEMS.format(", ".join(sorted(sandbox.folder.ports))))
        parts.append(f"The working folder is {sandbox.cwd}. Call submit when you are done.")
    return [results.block("\n\n".join(parts))]
