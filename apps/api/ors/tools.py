"""The tools as a model sees them: their arguments, and their results as text."""

import io
import json
from abc import abstractmethod
from typing import Any, ClassVar

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from apps.api.ors import results
from apps.api.ors.limits import OUTPUT_CHARACTERS
from apps.api.ors.results import Result
from apps.episodes import answers, lifecycle, submitting, systems, tools
from apps.episodes.models import Episode

PATH = "Absolute, or relative to the working folder."


class Tool(BaseModel):
    """A subclass's docstring is its description for the model."""

    model_config = ConfigDict(extra="forbid")
    name: ClassVar[str]

    @abstractmethod
    def run(self, episode: Episode) -> Result | None:
        """None if the result is a grade, which is still to come."""


class Bash(Tool):
    """Run a command in a new login shell in the working folder, with no input and no network. Gives the
    end of its output, and its exit code. Files last from one call to the next; variables and cd do not."""

    name = "bash"
    command: str
    timeout: float | None = Field(
        tools.BASH_SECONDS, ge=1, le=tools.BASH_SECONDS, description="Seconds until it is stopped."
    )

    def run(self, episode: Episode) -> Result:
        ran = tools.bash(episode, self.command, self.timeout or tools.BASH_SECONDS, OUTPUT_CHARACTERS)
        ending = "" if ran.exit_code is None else f"[Exit code {ran.exit_code}]"
        gap = "\n" if ending and ran.output and not ran.output.endswith("\n") else ""
        return results.output(
            ran.output + gap + ending, exit_code=ran.exit_code, timed_out=ran.exit_code is None
        )


class View(Tool):
    """Read a text file, or a range of its lines. Each line is shown after its number and a tab."""

    name = "view"
    path: str = Field(description=PATH)
    view_range: list[int] | None = Field(
        None, min_length=2, max_length=2, description="The first and last line, from 1. -1 is the file's end."
    )

    def run(self, episode: Episode) -> Result:
        span = (self.view_range[0], self.view_range[1]) if self.view_range else None
        lines = io.StringIO(tools.view(episode, self.path, span).text, newline="\n")
        text = "".join(f"{number:6}\t{line}" for number, line in enumerate(lines, span[0] if span else 1))
        return results.output(
            _beginning(text, "Ask for later lines with view_range.") or "[The file is empty.]"
        )


class StrReplace(Tool):
    """Replace text that occurs exactly once in a file."""

    name = "str_replace"
    path: str = Field(description=PATH)
    old_str: str = Field(description="The text as it is, with its white space.")
    new_str: str = Field(description="What takes its place. Empty to delete it.")

    def run(self, episode: Episode) -> Result:
        tools.str_replace(episode, self.path, self.old_str, self.new_str)
        return results.output(f"Saved {self.path}.")


class Insert(Tool):
    """Add lines to a file."""

    name = "insert"
    path: str = Field(description=PATH)
    insert_line: int = Field(description="The line after which they go. 0 is the top of the file.")
    text: str = Field(validation_alias=AliasChoices("text", "new_str", "insert_text"))

    def run(self, episode: Episode) -> Result:
        tools.insert(episode, self.path, self.insert_line, self.text)
        return results.output(f"Saved {self.path}.")


class Create(Tool):
    """Write a whole file, with any folders that it needs. A file that exists is replaced."""

    name = "create"
    path: str = Field(description=PATH)
    file_text: str

    def run(self, episode: Episode) -> Result:
        tools.create(episode, self.path, self.file_text)
        return results.output(f"Saved {self.path}.")


class McpCall(Tool):
    """Call a tool on the MCP server of a connected system. The tool "__list__" lists a system's tools."""

    name = "mcp_call"
    system: str = Field(validation_alias=AliasChoices("system", "server"))
    tool: str
    arguments: dict[str, Any] | str | None = Field(None, description="The tool's arguments, by name.")

    def run(self, episode: Episode) -> Result:
        call = systems.mcp_call(episode, self.system, self.tool, self.arguments)
        if call["is_error"]:
            return results.failure(str(call["result"]))
        text = json.dumps(call["result"], ensure_ascii=False)
        return results.output(_beginning(text, "Ask the system for less at a time."))


class Submit(Tool):
    """Have the work graded, which ends the episode. If it cannot be taken, you are told why and can go on."""

    name = "submit"

    def run(self, episode: Episode) -> None:
        submitting.submit(episode)


class SubmitPiece(Submit):
    """Have the finished piece graded, which ends the episode."""

    abc: str = Field(description="The piece in ABC notation.")

    def run(self, episode: Episode) -> None:
        lifecycle.mark_present(episode)
        answers.write(episode, self.abc)
        super().run(episode)


def _beginning(text: str, remedy: str) -> str:
    if (excess := len(text) - OUTPUT_CHARACTERS) <= 0:
        return text
    return f"{text[:OUTPUT_CHARACTERS]}\n[{excess:,} more characters are left out. {remedy}]"
