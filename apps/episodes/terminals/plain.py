"""A program's output as plain text: what is left once it has finished drawing. Long lines are not wrapped."""

import re

WIDEST_MOVE = 500
_ALTERNATE = re.compile(r"\x1b\[\?(?:[0-9;]{0,24};)?(?:47|1047|1049)(?:;[0-9;]{0,24})?([hl])")
_TOKEN = re.compile(
    r"(?P<text>[^\x00-\x08\x0a-\x1f\x7f]+)"
    r"|\x1b\[(?P<numbers>[0-?]*)[ -/]*(?P<action>[@-~])"
    r"|\x1b[\]PX^_][^\x07\x1b\n]*\x07?"  # titles, links and the like
    r"|\x1b[ -/]*[0-~]"
    r"|\r\n|.",
    re.DOTALL,
)


def plain_text(output: bytes) -> tuple[str, bool]:
    """The text, and whether a full-screen program ran. What that drew is left out, as a terminal does."""
    first, *rest = _ALTERNATE.split(output.decode(errors="replace"))
    switches = list(zip(rest[::2], rest[1::2], strict=True))
    page = _Page()
    for token in _TOKEN.finditer(first + "".join(text for switch, text in switches if switch == "l")):
        page.take(token)
    return "\n".join(page.lines), any(switch == "h" for switch, _ in switches)


class _Page:
    def __init__(self) -> None:
        self.lines = [""]
        self._row = self._column = 0
        self._top: int | None = None  # the line that a program which places its cursor takes for the first

    def take(self, token: re.Match[str]) -> None:
        if text := token["text"]:
            line = self.lines[self._row].ljust(self._column)
            self.lines[self._row] = line[: self._column] + text + line[self._column + len(text) :]
            self._column += len(text)
        elif token[0] in ("\r\n", "\n"):
            self._go(self._row + 1, 0)
        elif token[0] in ("\r", "\b"):
            self._go(self._row, 0 if token[0] == "\r" else self._column - 1)
        elif token["action"] and re.fullmatch("[0-9;]{0,24}", token["numbers"]):
            self._act(token["action"], *(min(int(n or 0), WIDEST_MOVE) for n in token["numbers"].split(";")))

    def _act(self, action: str, first: int, second: int = 0, *_: int) -> None:
        row, column, count = self._row, self._column, max(first, 1)
        line = self.lines[row]
        moves = {
            "A": (row - count, column),
            "B": (min(row + count, len(self.lines)), column),
            "C": (row, min(column + count, max(len(line), WIDEST_MOVE))),
            "D": (row, column - count),
            "E": (min(row + count, len(self.lines)), 0),
            "F": (row - count, 0),
            "G": (row, count - 1),
        }
        if action in moves:
            self._go(*moves[action])
        elif action in "Hf":
            self._top = row if self._top is None else self._top
            self._go(min(self._top + count - 1, len(self.lines)), second - 1)
        elif action == "K":
            self.lines[row] = {0: line[:column], 1: " " * column + line[column:]}.get(first, "")
        elif action == "J" and first in (0, 2):
            self.lines[row:] = [line[:column] if first == 0 else ""]

    def _go(self, row: int, column: int) -> None:
        self._row, self._column = max(row, 0), max(column, 0)
        self.lines += [""] * (self._row + 1 - len(self.lines))
