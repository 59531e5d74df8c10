"""What a debugging shell holds besides the grader's own files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files

from apps.lab.stepping_in import inside
from apps.sandboxes.box import Box

FOLDER = "/.mimo-lab"
# No LANG and no closed proxy, which a solver's shell has and the grader does not.
ENVIRONMENT = {"TERM": "xterm-256color", "PROMPT_COMMAND": f". {FOLDER}/welcome.sh"}


@dataclass(frozen=True)
class Briefing:
    """What the lead is told beside the terminal."""

    typed: str  # waits at the prompt
    command: str = ""  # the task's test command
    problem: str = ""  # why the hidden material is not in place
    complaint: str = ""  # in the words of the program that failed
    rules: Sequence[Mapping[str, object]] = ()


def program(name: str) -> bytes:
    return files(inside).joinpath(name).read_bytes()


def install(box: Box, contents: Mapping[str, bytes], history: Sequence[str]) -> None:
    lines = "".join(f"{line}\n" for line in history if line.isprintable()).encode()
    box.replace_folder(FOLDER, {"welcome.sh": program("welcome.sh"), "history": lines, **contents})
